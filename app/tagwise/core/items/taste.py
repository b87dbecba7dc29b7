"""What is known of the person who asks for items, whether a user or a visitor."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tagwise.core.arrays import Doubles, Ints, brief
from tagwise.core.blend.board import Board
from tagwise.core.library.library import Library, PostColumns

if TYPE_CHECKING:
    from tagwise.core.learned import Learned, Standing

LATEST_POSTS = 128
SOURCES = 4
TOGETHER, IN_SEQUENCE, BY_TAGS, BY_PEER = range(SOURCES)
"""The columns of a scene's `sources`."""
_CLOCK_SLACK = 2 * 86400


class Taste(NamedTuple):
    user: int
    posts: Ints
    """The latest posts, newest first."""
    items: Ints
    """Their items, behind any that the request names."""
    tags: Ints
    """Tags that the request names."""
    first: float
    last: float
    """The times of the user's first and last dated posts."""


class ItemScene(NamedTuple):
    """A taste with all that signals read to answer it."""

    taste: Taste
    library: Library
    learned: "Learned"
    standing: "Standing"
    posts: PostColumns
    tag_board: Board
    """The tags of the taste."""
    user_board: Board
    sources: Ints
    """For each linking signal, the own item that led most strongly to each row of the board or the shortlist."""
    spare_slots: Ints
    """Zeros, one for each tag."""


@brief
def _latest(history: Ints, time: Doubles, item: Ints, now: float) -> tuple[Ints, Ints, float, float]:
    """A date in the future is a mistake, so such a post counts as undated: the oldest."""
    end = len(history)
    while end and time[history[end - 1]] > now + _CLOCK_SLACK:
        end -= 1
    low, high = 0, end
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if time[history[middle]] > -np.inf else (middle + 1, high)
    posts = np.empty(min(len(history), LATEST_POSTS), np.int32)
    items = np.empty_like(posts)
    for rank in range(len(posts)):
        posts[rank] = history[end - 1 - rank]
        items[rank] = item[posts[rank]]
    if low == end:
        return posts, items, -np.inf, -np.inf
    return posts, items, time[history[low]], time[history[end - 1]]


def taste_of(library: Library, user: int, now: float, items: Ints, tags: Ints) -> Taste:
    posts, saved, first, last = _latest(library.user_posts[user], library.posts.time, library.posts.item, now)
    return Taste(user, posts, np.concatenate((items, saved)) if len(items) else saved, tags, first, last)
