"""Tags of related items: those saved with this one, and those that carry the chosen tags."""

import numpy as np

from tagwise.core.blend.board import Board, open_row
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.prefetching import expect_weights
from tagwise.core.model.rulebook import MAX_CUES
from tagwise.core.numeric.arrays import (
    Floats,
    Ints,
    Sparse,
    span_of,
)
from tagwise.core.numeric.compiling import fixed_kernel, kernel
from tagwise.core.numeric.selection import by_code
from tagwise.core.tags.context import TagContext

_ITEMS = 16


@kernel
def _spread(board: Board, column: Floats, links: Sparse, sources: Ints, profiles: Sparse) -> None:
    """For each source, add the weighted mean of the profiles of the items that it is linked to."""
    for source in sources:
        first, last = span_of(links.indptr, source)
        last, total = min(last, first + _ITEMS), 1e-9
        expect_weights(profiles, links.keys[first:last])
        for link in range(first, last):
            total += links.weights[link]
        for link in range(first, last):
            start, end = span_of(profiles.indptr, links.keys[link])
            for at in range(start, end):
                column[open_row(board, profiles.keys[at])] += links.weights[link] / total * profiles.weights[at]


@fixed_kernel
def _follow(
    board: Board, item: int, chosen: Ints, together: Sparse, sequence: Sparse, by_tag: Sparse, profiles: Sparse
) -> None:
    items = np.full(1, item, np.int32)
    _spread(board, board.rows["saved_together"], together, items, profiles)
    _spread(board, board.rows["saved_in_sequence"], sequence, items, profiles)
    _spread(board, board.rows["items_of_chosen"], by_tag, chosen[:MAX_CUES], profiles)


def _gather(context: TagContext, board: Board) -> None:
    model, case = context.model, context.case
    item = case.item if case.item >= 0 and context.library.savers.item(case.item) else -1
    if item >= 0 or len(case.chosen):
        chosen = by_code(case.chosen, context.library.lexicon.tags.codes)
        _follow(board, item, chosen, model.together, model.sequence, model.items_by_tag, model.profiles)


ON_RELATED_ITEMS = Explanation("related_items", "Given to related items")
SIGNAL = Signal(
    [
        Column("saved_together", 100, 0.2, ON_RELATED_ITEMS),
        Column("saved_in_sequence", 100, 0.1, ON_RELATED_ITEMS),
        Column("items_of_chosen", 100, 0.3, ON_RELATED_ITEMS),
    ],
    gather=_gather,
)
