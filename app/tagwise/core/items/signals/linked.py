"""Items that the model links to the user's own: saved by the same people, or at about the same moment."""

from functools import partial

import numpy as np

from tagwise.core.blend.board import Board, open_row
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.library.prefetching import expect_weights
from tagwise.core.numeric.arrays import (
    Array,
    Floats,
    Ints,
    Sparse,
    span_of,
)
from tagwise.core.numeric.compiling import fixed_kernel, kernel


@kernel
def _follow(board: Board, links: Sparse, items: Ints, fade: float, columns: tuple[Floats, ...]) -> None:
    """The links from the user's items summed evenly, summed with fading weights, the strongest, and its item's rank."""
    total, lately, strongest, source = columns
    fresh, even = 1.0, 1 / (len(items) + 1) ** 0.5
    expect_weights(links, items)
    for rank, item in enumerate(items):
        start, end = span_of(links.indptr, item)
        for at in range(start, end):
            row, weight = np.uint32(open_row(board, links.keys[at])), links.weights[at]
            total[row] += weight * even
            lately[row] += weight * fresh
            if weight > strongest[row]:
                strongest[row], source[row] = weight, rank + 1
        fresh *= fade


@fixed_kernel
def _follow_both(board: Board, together: Sparse, sequence: Sparse, items: Ints) -> None:
    rows = board.rows
    by_savers = rows["together"], rows["together_lately"], rows["together_best"], rows["together_source"]
    by_moment = rows["sequence"], rows["sequence_lately"], rows["sequence_best"], rows["sequence_source"]
    _follow(board, together, items[:64], 0.85, by_savers)
    _follow(board, sequence, items[:24], 0.7, by_moment)


def _gather(context: ItemContext, board: Board) -> None:
    _follow_both(board, context.model.together, context.model.sequence, context.history.items)


def _name_source(text: str, column: str, context: ItemContext, _: Ints, records: Array) -> list[str | None]:
    return context.naming_own_items(text, records[column])


SAVED_TOGETHER = Explanation(
    "saved_together",
    "Saved by people with similar items",
    partial(_name_source, "Saved by people who saved “{}”", "together_source"),
)
SAVED_NEXT = Explanation(
    "saved_next",
    "Often saved around the same time as your items",
    partial(_name_source, "Often saved around the same time as “{}”", "sequence_source"),
)
SIGNAL = Signal(
    [
        # A fitted blend does as well without these. The built-in weights, which also pick the shortlist, do not.
        Column("together", 100, 0.8, SAVED_TOGETHER),
        Column("together_lately", 100, 1.0, SAVED_TOGETHER),
        Column("together_best", 100, 0, SAVED_TOGETHER),
        Column("together_source"),
        Column("sequence", 30, 0.15, SAVED_NEXT),
        Column("sequence_lately", 30, 0.5, SAVED_NEXT),
        Column("sequence_best", 30, 0, SAVED_NEXT),
        Column("sequence_source"),
    ],
    gather=_gather,
)
