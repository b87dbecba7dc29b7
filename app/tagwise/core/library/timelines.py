"""Rows of posts in order of (time, id): each user's, and each item's."""

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.pool import Pool, Ragged
from tagwise.core.numeric.arrays import Doubles, Ints
from tagwise.core.numeric.compiling import inlined, kernel


def timelines_of(posts: Ints, owner: Ints, owners: int) -> Pool:
    """From posts that are in order already."""
    by_owner = sp.csr_matrix((posts, (owner, np.arange(len(posts), dtype=np.int32))), shape=(owners, len(posts) + 1))
    return Pool.of(np.diff(by_owner.indptr), by_owner.data)


def link(timelines: Pool, row: int, post: int, time: Doubles, step: int) -> None:
    """Insert a post into a row with a step of 1, or take it out with -1."""
    if step > 0:
        timelines.make_room(row, 1)
    _relink(timelines.rows, row, post, time, step)


@kernel
def _relink(rows: Ragged, row: int, post: int, time: Doubles, step: int) -> None:
    spans, data = rows
    at = spans[row, 1]
    spans[row, 1] += step
    if step > 0:
        while at > spans[row, 0] and (time[data[at - 1]], data[at - 1]) > (time[post], post):
            data[at] = data[at - 1]
            at -= 1
        data[at] = post
    else:
        carried = -1
        while carried != post:
            at -= 1
            carried, data[at] = data[at], carried


@inlined
def first_from(posts: Ints, low: int, high: int, time: Doubles, moment: float) -> int:
    """Where the posts from a moment on start, in the part of a timeline from `low` to `high`."""
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if time[posts[middle]] >= moment else (middle + 1, high)
    return low
