"""Where each item stands in the site's stream now: how new it is, how lately it was saved, and how often.

Ages are counted in items and posts, so they mean the same on a busy site and on a quiet one, and in an old data set.
Only an account's latest few count, and all but two move the clock less and less, so a flood ages nothing.
"""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import Board, entry, top_rows
from tagwise.core.library.library import Library, PostColumns
from tagwise.core.numeric.arrays import Flags, Ints, Longs
from tagwise.core.numeric.compiling import inlined, kernel

ITEMS, POSTS = 1024, 2048
"""How many of the latest are read."""
MOST_AN_ACCOUNT = 32
COLUMNS = (
    "age",  # 1 + the number of newer items, or 0 for one that is not among the newest
    "idle",  # the same in posts since its latest
    "heat",  # its posts, each counting half after 500 more
    "heat_now",  # and after 30
)
_PROPOSED = 40


class Pulse(NamedTuple):
    items: Board
    newest: Ints
    """The newest first."""
    leading: Ints
    """The newest few, the latest saved and the hottest."""
    now: float
    """The time of the latest post or item."""


@inlined
def tick(earlier: int) -> float:
    """How far an account's post moves the clock, when this many of its later ones have been counted."""
    return min(1.0, 2 / (earlier + 1))


@inlined
def founder_of(item: int, first_posts: Longs, listed: Flags, author: Ints) -> int:
    """The account that brought an item to the site, or -1 for the catalogue."""
    return -1 if listed[item] else author[first_posts[item]]


@kernel
def _count_ages(board: Board, items: Ints, first_posts: Longs, listed: Flags, author: Ints, counts: Ints) -> Ints:
    newest, size, clock = np.empty(min(len(items), ITEMS), np.int32), 0, 1.0
    for item in items[::-1]:
        founder = founder_of(item, first_posts, listed, author)
        earlier = counts[founder] if founder >= 0 else 0
        if size == len(newest):
            break
        if earlier < MOST_AN_ACCOUNT:
            entry(board, item).age = clock + 4 * max(0, earlier - 1)
            newest[size], size, clock = item, size + 1, clock + tick(earlier)
            counts[founder] += founder >= 0
    for item in newest[:size]:
        counts[founder_of(item, first_posts, listed, author)] = 0
    return newest[:size]


@kernel
def _count_posts(board: Board, latest: Ints, posts: PostColumns, counts: Ints) -> Ints:
    """Returns the items of the latest few."""
    counted, size, clock = np.empty(min(len(latest), POSTS), np.int32), 0, 1.0
    slow = fast = 1.0
    for post in latest[::-1]:
        earlier = counts[posts.user[post]]
        if size == len(counted):
            break
        if earlier < MOST_AN_ACCOUNT:
            item, step = entry(board, posts.item[post]), tick(earlier)
            item.idle = item.idle or clock + 4 * max(0, earlier - 1)
            item.heat += slow
            item.heat_now += fast * step
            slow, fast = slow * (1 - 0.0014 * step), fast * (1 - 0.023 * step)
            counted[size], size, clock = post, size + 1, clock + step
            counts[posts.user[post]] += 1
    for at, post in enumerate(counted[:size]):
        counts[posts.user[post]], counted[at] = 0, posts.item[post]
    return counted[: min(size, _PROPOSED)]


def take_pulse(board: Board, items: Ints, posts: Ints, library: Library, counts: Ints) -> Pulse:
    """From an empty board and the stream up to now. `counts` has a zero for each user, and is left so."""
    stream, columns = library.stream, library.columns
    newest = _count_ages(board, items, stream.order, library.catalogue.listed, columns.user, counts)
    saved = _count_posts(board, posts, columns, counts)
    hottest = board.keys[top_rows(board.keys, board.rows["heat"], library.items.codes, _PROPOSED)]
    now = max([-np.inf, *stream.born[items[-1:]].tolist(), *columns.time[posts[-1:]].tolist()])
    return Pulse(board, newest, np.concatenate((newest[:_PROPOSED], saved, hottest)), now)
