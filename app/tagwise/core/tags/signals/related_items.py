"""Tags of related items: those saved with this one, and those that carry the chosen tags."""

from tagwise.core.blend.board import Board, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.library.prefetching import expect_weights
from tagwise.core.model.rulebook import MAX_CUES
from tagwise.core.numeric.arrays import Ints, Sparse, span_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.cases import TagScene

_ITEMS = 16


@kernel
def _through(board: Board, links: Sparse, row: int, profiles: Sparse, column: int) -> None:
    slot, keys, values = board
    first, last = span_of(links.indptr, row)
    last, total = min(last, first + _ITEMS), 1e-9
    expect_weights(profiles, links.keys[first:last])
    for link in range(first, last):
        total += links.weights[link]
    for link in range(first, last):
        start, end = span_of(profiles.indptr, links.keys[link])
        for at in range(start, end):
            values[row_for(slot, keys, profiles.keys[at]), column] += links.weights[link] / total * profiles.weights[at]


@kernel
def _related(
    board: Board,
    item: int,
    chosen: Ints,
    together: Sparse,
    sequence: Sparse,
    by_tag: Sparse,
    profiles: Sparse,
    column: int,
) -> None:
    _through(board, together, item, profiles, column)
    _through(board, sequence, item, profiles, column + 1)
    for tag in chosen[:MAX_CUES]:
        _through(board, by_tag, tag, profiles, column + 2)


def _gather(scene: TagScene, board: Board, column: int) -> None:
    model, case = scene.model, scene.case
    item = case.item if case.item >= 0 and scene.library.savers.item(case.item) else -1
    if item >= 0 or len(case.chosen):
        links = model.together, model.sequence, model.items_by_tag, model.profiles
        _related(board, item, case.chosen, *links, column)


related_items = Gathering(
    _gather,
    [
        Column("saved_together", 100, 0.2, "related_items"),
        Column("saved_in_sequence", 100, 0.1, "related_items"),
        Column("items_of_chosen", 100, 0.3, "related_items"),
    ],
)
