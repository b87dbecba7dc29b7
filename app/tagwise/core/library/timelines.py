"""Rows of posts in order of (time, id): each user's, and each item's."""

import numpy as np
import scipy.sparse as sp

from tagwise.core.arrays import Doubles, Ints, brief
from tagwise.core.library.pool import Pool, Rows


def timelines_of(posts: Ints, owner: Ints, owners: int) -> Pool:
    """From posts that are in order already."""
    by_owner = sp.csr_matrix((posts, (owner, np.arange(len(posts), dtype=np.int32))), shape=(owners, len(posts) + 1))
    return Pool.of(np.diff(by_owner.indptr), by_owner.data)


def link(timelines: Pool, row: int, post: int, time: Doubles, step: int) -> None:
    """Insert a post into a row with a step of 1, or take it out with -1."""
    if step > 0:
        timelines.make_room(row, 1)
    _relink(timelines.rows, row, post, time, step)


@brief
def _relink(rows: Rows, row: int, post: int, time: Doubles, step: int) -> None:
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
