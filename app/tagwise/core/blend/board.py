"""The scratch table on which evidence is gathered for one request: a row for each candidate, with named columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tagwise.core.numeric.arrays import Array, Floats, Ints, Longs
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best_by_code

_ABSENT, _OVERFLOW, COMMON, FIRST_ROW = range(4)
"""The rows before the candidates': one that stays zero, one that takes what no longer fits, and the request's own."""


class Board(NamedTuple):
    slot: Ints
    """The row of each key, or 0."""
    keys: Ints
    """The key of each row. Entry 0 holds the number of rows in use."""
    rows: Array
    """Records, whose fields are the columns."""


def named(values: Floats, names: Sequence[str], start: int = 0) -> Array:
    """Some adjacent columns of a matrix as records, which share its memory."""
    fields = np.dtype((np.record, [(name, np.float32) for name in names]))
    return values[:, start : start + len(names)].view(fields)[:, 0]


def new_board(keys: int, rows: int, names: Sequence[str]) -> Board:
    """A board for keys below `keys`, with room for `rows` of them."""
    size = FIRST_ROW + min(keys, rows)
    board = Board(np.zeros(keys, np.int32), np.zeros(size, np.int32), named(np.zeros((size, len(names)), "f4"), names))
    board.keys[0] = FIRST_ROW
    return board


def values_of(board: Board) -> Floats:
    """A whole board's columns as a matrix."""
    return board.rows.view(np.float32).reshape(len(board.rows), -1)


@inlined
def row_of_key(board: Board, key: int) -> int:
    """A key's row, or 0 if it has none. A model may know keys that the library does not."""
    # An unsigned index spares the check for counting from the end, and makes a negative key too large.
    return board.slot[np.uint32(key)] if np.uint32(key) < len(board.slot) else _ABSENT


@inlined
def _open(slot: Ints, keys: Ints, key: int) -> int:
    """It takes no board, or it would be compiled again for each signal's columns."""
    if np.uint32(key) >= len(slot):
        return _OVERFLOW
    row: int = slot[np.uint32(key)]
    if row == _ABSENT:
        row = keys[0]
        if row == len(keys):
            return _OVERFLOW
        keys[0], keys[row], slot[key] = row + 1, key, row
    return row


@inlined
def open_row(board: Board, key: int) -> int:
    """A key's row, which is opened if it has none."""
    return _open(board.slot, board.keys, key)


@inlined
def entry(board: Board, key: int) -> Any:
    """A key's record, to write to. It makes the key a candidate."""
    return board.rows[np.uint32(_open(board.slot, board.keys, key))]


@inlined
def lookup(board: Board, key: int) -> Any:
    """A key's record, to read only. It is all zeros for a key that is no candidate."""
    return board.rows[np.uint32(row_of_key(board, key))]


@inlined
def common(board: Board) -> Any:
    """The record of what holds for the whole request. It is added to every candidate's."""
    return board.rows[COMMON]


@inlined
def used_rows(board: Board) -> range:
    return range(FIRST_ROW, board.keys[0])


def candidates(board: Board) -> Ints:
    return board.keys[FIRST_ROW : board.keys[0]]


@kernel
def enter(board: Board, keys: Ints) -> None:
    """Make these candidates, with no evidence yet."""
    for key in keys:
        _open(board.slot, board.keys, key)


@kernel
def top_rows(keys: Ints, column: Floats, codes: Longs, n: int) -> Ints:
    """The rows of a board with the n highest values above zero in a column. The codes of its keys break ties."""
    values = np.full(keys[0], -1, np.float32)
    for row in range(FIRST_ROW, keys[0]):
        if column[row] > 0:
            values[row] = column[row]
    return best_by_code(values, keys, codes, n)


@kernel
def _clear(slot: Ints, keys: Ints, rows: Array) -> None:
    for row in range(FIRST_ROW, keys[0]):
        slot[keys[row]] = _ABSENT
    used = rows[: keys[0]].view(np.float32)
    for at in range(len(used)):
        used[at] = 0
    keys[0] = FIRST_ROW


def clear(board: Board) -> None:
    """Empty a whole board, in time that follows the rows in use."""
    _clear(*board)
