"""What the post seems to be about, from the chosen tags, the item's and the words'. Later signals start from it."""

from tagwise.core.blend.board import Board, common, entry, used_rows
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.numeric.arrays import (
    Floats,
    Ints,
)
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext


@fixed_kernel
def _add_up(board: Board, chosen: Ints, of_item: Floats, of_words: Floats) -> None:
    for row in used_rows(board):
        board.rows[row].focus = of_item[row] + of_words[row]
    for tag in chosen:
        entry(board, tag).focus += 1
    common(board).chosen = len(chosen)


def _gather(context: TagContext, board: Board, of_item: Floats, of_words: Floats) -> None:
    _add_up(board, context.case.chosen, of_item, of_words)


SIGNAL = Signal(
    [Column("focus", 20, rising=True), Column("chosen", 1)], gather=_gather, needs=["item_lead", "word_classifier"]
)
