"""Items whose latent factors suit the user's."""

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.items.factors import SIZE, Factors, dot, solve
from tagwise.core.items.taste import ItemScene
from tagwise.core.numeric.arrays import Ints, value_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.numeric.selection import best

_SEARCHED, _PROPOSED = 1000, 64


@kernel
def _suit(board: Board, factors: Factors, items: Ints, column: int) -> None:
    slot, keys, values = board
    rows, weights, size = np.empty(len(items), np.int32), np.empty(len(items), np.float32), 0
    for rank, item in enumerate(items):
        rows[size], weights[size] = value_of(factors.row, item, -1), 0.4 + 1.6 * 0.9**rank
        size += rows[size] >= 0
    if size == 0:
        return
    user = np.zeros(SIZE, np.float32)
    solve(user, rows[:size], weights[:size], factors.vectors, factors.gram, 4, np.zeros((3, SIZE), np.float32))
    scores = np.empty(min(_SEARCHED, len(factors.items)), np.float32)
    for row in range(len(scores)):
        scores[row] = dot(factors.vectors, row, user)
    for row in best(scores, factors.items, _PROPOSED):
        row_for(slot, keys, factors.items[row])
    for row in range(FIRST_ROW, keys[0]):
        known = factors.row[keys[row]] if keys[row] < len(factors.row) else -1
        if known >= 0:
            values[row, column] = max(0, scores[known] if known < len(scores) else dot(factors.vectors, known, user))


def _gather(scene: ItemScene, board: Board, column: int) -> None:
    _suit(board, scene.model.factors, scene.taste.items, column)


latent = Gathering(_gather, [Column("latent", 20, 1.0, "similar_users")])
