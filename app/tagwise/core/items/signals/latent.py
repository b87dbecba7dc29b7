"""Items whose latent factors suit the user's."""

import numpy as np

from tagwise.core.blend.board import Board, open_row, used_rows
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.signals.peers import BY_PEERS
from tagwise.core.library.prefetching import prefetch
from tagwise.core.model.factors import SIZE, Factors, dot, row_of_item, solve
from tagwise.core.numeric.arrays import Floats, Ints, Longs
from tagwise.core.numeric.compiling import fixed_kernel, kernel
from tagwise.core.numeric.selection import best_by_code

_OWN_ITEMS, _SEARCHED, _PROPOSED = 64, 600, 48
_AHEAD = 12


@kernel
def _user_factors(factors: Factors, items: Ints) -> Floats:
    """ALS's step for one user, whose latest items weigh most. Zeros where none of them has factors."""
    rows, weights, size = np.empty(len(items), np.int32), np.empty(len(items), np.float32), 0
    for rank, item in enumerate(items):
        rows[size], weights[size] = row_of_item(factors, item), 0.4 + 1.6 * 0.9**rank
        size += rows[size] >= 0
    user, work = np.zeros(SIZE, np.float32), np.zeros((3, SIZE), np.float32)
    solve(user, rows[:size], weights[:size], factors.vectors, factors.gram, 3, work)
    return user


@fixed_kernel
def _score(board: Board, factors: Factors, items: Ints, codes: Longs) -> None:
    """Propose the best of the most saved items, and score every candidate."""
    user = _user_factors(factors, items)
    if not user.any():
        return
    scores = np.empty(min(_SEARCHED, len(factors.items)), np.float32)
    for known in range(len(scores)):
        scores[known] = dot(factors.vectors, known, user)
    for known in best_by_code(scores, factors.items, codes, _PROPOSED):
        open_row(board, factors.items[known])
    rows, knowns, size = np.empty(board.keys[0], np.int32), np.empty(board.keys[0], np.int32), 0
    for row in used_rows(board):
        rows[size], knowns[size] = row, row_of_item(factors, board.keys[row])
        size += knowns[size] >= 0
    for at, known in enumerate(knowns[:size]):
        for line in range(0, SIZE, 16):
            prefetch(factors.vectors, knowns[min(at + _AHEAD, size - 1)] * SIZE + line)
        board.rows[rows[at]].latent = max(
            0, scores[known] if known < len(scores) else dot(factors.vectors, known, user)
        )


def _gather(context: ItemContext, board: Board) -> None:
    _score(board, context.model.factors, context.history.items[:_OWN_ITEMS], context.library.items.codes)


SIGNAL = Signal([Column("latent", 20, 0.9, BY_PEERS)], gather=_gather)
