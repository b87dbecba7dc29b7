"""Rows of posts in order of (time, id): each user's, and each item's."""

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.pool import Pool, Ragged, bounds_of
from tagwise.core.numeric.arrays import Doubles, Ints
from tagwise.core.numeric.compiling import fixed_kernel, inlined, kernel


def timelines_of(posts: Ints, owner: Ints, owners: int) -> Pool:
    """From posts that are in order already."""
    by_owner = sp.csr_matrix((posts, (owner, np.arange(len(posts), dtype=np.int32))), shape=(owners, len(posts) + 1))
    return Pool.of(np.diff(by_owner.indptr), by_owner.data)


def link(timelines: Pool, row: int, post: int, time: Doubles, step: int) -> None:
    """Insert a post into a row with a step of 1, or take it out with -1."""
    if step > 0:
        timelines.make_room(row, 1)
        _insert(timelines.rows, row, post, time)
    elif not _remove(timelines.rows, row, post):
        raise LookupError(f"post {post} is not in timeline {row}")


@fixed_kernel
def _insert(rows: Ragged, row: int, post: int, time: Doubles) -> None:
    spans, posts = rows
    at = spans[row, 1]
    while at > spans[row, 0] and (time[posts[at - 1]], posts[at - 1]) > (time[post], post):
        posts[at] = posts[at - 1]
        at -= 1
    posts[at] = post
    spans[row, 1] += 1


@kernel
def _remove(rows: Ragged, row: int, post: int) -> bool:
    """False, with nothing changed, if the row does not hold the post."""
    spans, posts = rows
    start, end = bounds_of(spans, row)
    for found in range(end - 1, start - 1, -1):
        if posts[found] == post:
            for at in range(found, end - 1):
                posts[at] = posts[at + 1]
            spans[row, 1] -= 1
            return True
    return False


@inlined
def first_from(posts: Ints, low: int, high: int, time: Doubles, moment: float) -> int:
    """Where the posts from a moment on start, in the part of a timeline from `low` to `high`."""
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if time[posts[middle]] >= moment else (middle + 1, high)
    return low
