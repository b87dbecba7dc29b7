"""How many people saved an item: ever, lately, and around the user's last post."""

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, row_for
from tagwise.core.blend.signals import Column, Describing, Gathering
from tagwise.core.items.taste import ItemScene
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows
from tagwise.core.numeric.arrays import Doubles, Floats, Ints, value_of
from tagwise.core.numeric.compiling import inlined, kernel

_MONTH = 31 * 86400


@kernel
def _popular(board: Board, leaders: Ints, savers: Ints, column: int) -> None:
    slot, keys, values = board
    for item in leaders:
        row_for(slot, keys, item)
    top = 1
    for row in range(FIRST_ROW, keys[0]):
        top = max(top, savers[keys[row]])
    for row in range(FIRST_ROW, keys[0]):
        values[row, column] = savers[keys[row]] / top


@inlined
def _first_after(posts: Ints, low: int, high: int, time: Doubles, moment: float) -> int:
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if time[posts[middle]] >= moment else (middle + 1, high)
    return low


@kernel
def _currency(
    items: Ints, evidence: Floats, savers: Ragged, time: Doubles, trend: Floats, own: Ints, last: float, column: int
) -> None:
    spans, posts = savers
    expect_rows(savers, items)
    mainstream = 0.0
    for item in own:
        start, end = bounds_of(spans, item)
        mainstream += (end - start) / len(own)
    for at, item in enumerate(items):
        start, end = bounds_of(spans, item)
        evidence[at, column] = end - start
        evidence[at, column + 1] = value_of(trend, item, 1)
        evidence[at, column + 4], evidence[at, column + 5] = len(own), mainstream
        if last > -np.inf and end > start:
            since = _first_after(posts, start, end, time, last - _MONTH)
            evidence[at, column + 2] = _first_after(posts, since, end, time, last + _MONTH) - since
            evidence[at, column + 3] = (end - since) / (end - start)


def _gather(scene: ItemScene, board: Board, column: int) -> None:
    _popular(board, scene.library.popular_items(), scene.library.savers, column)


def _describe(scene: ItemScene, items: Ints, evidence: Floats, column: int) -> None:
    savers, taste = scene.library.item_posts.rows, scene.taste
    _currency(items, evidence, savers, scene.posts.time, scene.model.trend, taste.items, taste.last, column)


popularity = Gathering(_gather, [Column("popularity", 100, 0.1, "popular")])
currency = Describing(
    _describe,
    [
        Column("savers", 1),
        Column("trend", 3),
        Column("savers_then", 1),
        Column("savers_since", 3),
        Column("user_items", 1),
        Column("mainstream", 1),
    ],
)
