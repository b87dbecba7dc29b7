"""Boards that are kept from one request to the next, since a new one costs more than most signals."""

from collections.abc import Sequence

from tagwise.core.blend.board import Board, new_board
from tagwise.core.numeric.arrays import Ints


class Scratch:
    def __init__(self) -> None:
        self._boards: dict[str, Board] = {}

    def board(self, name: str, keys: int, rows: int, columns: Sequence[str]) -> Board:
        """The board as it was last left."""
        board = self._boards.get(name)
        if board is None or len(board.slot) != keys:
            board = self._boards[name] = new_board(keys, rows, columns)
        return board

    def zeros(self, name: str, size: int) -> Ints:
        """Whoever writes to them leaves them zero again."""
        return self.board(name, size, 0, ["unused"]).slot
