"""Each candidate's savers against the most saved one's. It also proposes the most saved, for new users."""

from tagwise.core.blend.board import Board, open_row, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.numeric.arrays import (
    Ints,
)
from tagwise.core.numeric.compiling import fixed_kernel


@fixed_kernel
def _share_of_top(board: Board, leaders: Ints, savers: Ints) -> None:
    for item in leaders:
        open_row(board, item)
    top = 1
    for row in used_rows(board):
        top = max(top, savers[board.keys[row]])
    for row in used_rows(board):
        board.rows[row].popularity = savers[board.keys[row]] / top


def _gather(context: ItemContext, board: Board) -> None:
    _share_of_top(board, context.library.popular_items(), context.library.savers)


POPULAR = Explanation("popular", "Among the most saved items that fit")
SIGNAL = Signal([Column("popularity", 100, 0.1, POPULAR)], gather=_gather)
