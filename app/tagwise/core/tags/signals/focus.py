"""The first column of the board: what the post seems to be about, which later signals compare the past with."""

from tagwise.core.blend.board import Board, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.numeric.arrays import Ints
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.cases import TagScene

FOCUS = 0


@kernel
def _focus(board: Board, chosen: Ints, column: int) -> None:
    for tag in chosen:
        board.values[row_for(board.slot, board.keys, tag), FOCUS] += 1
    board.values[-1, column + 1] = len(chosen)


def _gather(scene: TagScene, board: Board, column: int) -> None:
    if len(scene.case.chosen):
        _focus(board, scene.case.chosen, column)


focus = Gathering(_gather, [Column("focus", 20), Column("chosen", 1)])
