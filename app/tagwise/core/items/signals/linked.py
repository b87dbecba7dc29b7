"""Items that the model links to the user's own: saved by the same people, or at about the same moment."""

from tagwise.core.blend.board import Board, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.items.taste import IN_SEQUENCE, TOGETHER, ItemScene
from tagwise.core.library.prefetching import expect_weights
from tagwise.core.numeric.arrays import Ints, Sparse, span_of
from tagwise.core.numeric.compiling import kernel


@kernel
def _follow(board: Board, links: Sparse, items: Ints, fade: float, sources: Ints, source: int, column: int) -> None:
    slot, keys, values = board
    expect_weights(links, items)
    fresh, even = 1.0, 1 / (len(items) + 1) ** 0.5
    for item in items:
        start, end = span_of(links.indptr, item)
        for at in range(start, end):
            row, weight = row_for(slot, keys, links.keys[at]), links.weights[at]
            values[row, column] += weight * even
            values[row, column + 1] += weight * fresh
            if weight > values[row, column + 2]:
                values[row, column + 2], sources[row, source] = weight, item
        fresh *= fade


def _together(scene: ItemScene, board: Board, column: int) -> None:
    _follow(board, scene.model.together, scene.taste.items[:64], 0.85, scene.sources, TOGETHER, column)


def _in_sequence(scene: ItemScene, board: Board, column: int) -> None:
    _follow(board, scene.model.sequence, scene.taste.items[:24], 0.7, scene.sources, IN_SEQUENCE, column)


# A fitted blend does as well without these links. The built-in weights, which also pick the shortlist, do not.
together = Gathering(
    _together,
    [
        Column("together", 100, 1.0, "saved_together"),
        Column("together_lately", 100, 1.5, "saved_together"),
        Column("together_best", 100, 0, "saved_together"),
    ],
)
in_sequence = Gathering(
    _in_sequence,
    [
        Column("sequence", 30, 0.2, "saved_next"),
        Column("sequence_lately", 30, 0.2, "saved_next"),
        Column("sequence_best", 30, 0, "saved_next"),
    ],
)
