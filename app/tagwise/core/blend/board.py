"""The scratch table on which signals gather their evidence for one request: a row for each candidate."""

from typing import NamedTuple

import numpy as np

from tagwise.core.numeric.arrays import Flags, Floats, Ints
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best

FIRST_ROW = 2
"""Row 0 stays zero, for keys that have no row. Row 1 takes what no longer fits."""


class Board(NamedTuple):
    slot: Ints
    """The row of each key, or 0."""
    keys: Ints
    """The key of each row. Entry 0 holds the number of rows in use."""
    values: Floats
    """Rows by columns. The last row holds the context, which is the same for every candidate."""


def new_board(keys: int, rows: int, columns: int) -> Board:
    board = Board(np.zeros(keys, np.int32), np.zeros(rows, np.int32), np.zeros((rows + 1, columns), np.float32))
    board.keys[0] = FIRST_ROW
    return board


@inlined
def row_for(slot: Ints, keys: Ints, key: int) -> int:
    """A key's row, which is opened when it has none. A model may know keys that the library no longer does."""
    if key >= len(slot):
        return 1
    row: int = slot[np.uint32(key)]  # An unsigned index spares the check for counting from the end.
    if row == 0:
        row = keys[0]
        if row == len(keys):
            return 1
        keys[0], keys[row], slot[key] = row + 1, key, row
    return row


def candidates(board: Board) -> Ints:
    return board.keys[FIRST_ROW : board.keys[0]]


@kernel
def clear(board: Board) -> None:
    slot, keys, values = board
    for row in range(FIRST_ROW, keys[0]):
        slot[keys[row]] = 0
    used = values.reshape(-1)[: keys[0] * values.shape[1]]
    for at in range(len(used)):
        used[at] = 0
    values[-1] = 0
    keys[0] = FIRST_ROW


@kernel
def enter(board: Board, candidates: Ints) -> None:
    """Make these candidates, with no evidence yet."""
    for key in candidates:
        row_for(board.slot, board.keys, key)


@kernel
def promise_of(board: Board, weights: Floats, allowed: Flags) -> Floats:
    """A weighted sum of each row, and -1 for rows that may not be offered. `allowed` starts at FIRST_ROW."""
    values = board.values
    promise = np.empty(board.keys[0], np.float32)
    for row in range(len(promise)):
        total = np.float32(0)
        for column in range(values.shape[1]):
            total += values[row, column] * weights[column]
        promise[row] = total if row >= FIRST_ROW and allowed[row - FIRST_ROW] else -1
    return promise


@kernel
def shortlist(board: Board, promise: Floats, n: int, width: int) -> tuple[Ints, Floats]:
    """The n most promising keys and their evidence, widened to `width`."""
    rows = best(promise, board.keys, n)
    values = board.values
    keys, evidence = np.empty(len(rows), np.int32), np.zeros((len(rows), width), np.float32)
    for at, row in enumerate(rows):
        keys[at] = board.keys[row]
        for column in range(values.shape[1]):
            evidence[at, column] = values[row, column] + values[-1, column]
    return keys, evidence
