"""A user's latest posts, as recommendations and profiles read them."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.library import Library
from tagwise.core.library.timelines import first_from
from tagwise.core.numeric.arrays import NO_IDS, Doubles, Ints
from tagwise.core.numeric.compiling import kernel

LATEST_POSTS = 128
CLOCK_SLACK = 15 * 3600
"""A local time that was taken for UTC is at most 14 hours ahead."""


class History(NamedTuple):
    """What is known of the person who asks for items, whether a user or a visitor."""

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


@kernel
def _latest(timeline: Ints, time: Doubles, item: Ints, now: float) -> tuple[Ints, Ints, float, float]:
    """A date in the future is a mistake, so such a post counts as undated: the oldest."""
    end = first_from(timeline, 0, len(timeline), time, now + CLOCK_SLACK)
    dated = first_from(timeline, 0, end, time, -1e300)
    posts = np.empty(min(len(timeline), LATEST_POSTS), np.int32)
    items = np.empty_like(posts)
    for rank in range(len(posts)):
        posts[rank] = timeline[end - 1 - rank]
        items[rank] = item[posts[rank]]
    if dated == end:
        return posts, items, -np.inf, -np.inf
    return posts, items, time[timeline[dated]], time[timeline[end - 1]]


def future_first(timeline: Ints, time: Doubles, now: float) -> Ints:
    """A timeline in which posts dated in the future stand with the undated ones, as the oldest."""
    if not len(timeline) or time.item(timeline.item(-1)) < now + CLOCK_SLACK:
        return timeline
    return np.roll(timeline, np.count_nonzero(time[timeline] >= now + CLOCK_SLACK))


def history_of(library: Library, user: int, now: float, items: Ints = NO_IDS, tags: Ints = NO_IDS) -> History:
    posts, saved, first, last = _latest(library.user_posts[user], library.posts.time, library.posts.item, now)
    return History(user, posts, np.concatenate((items, saved)) if len(items) else saved, tags, first, last)
