"""How near the request is to the mean of each tag's latest posts."""

import numpy as np

from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.library import PostColumns
from tagwise.core.library.meanings import post_row
from tagwise.core.library.pool import bounds_of
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_meaning import POSTS_AN_ACCOUNT, Space, add_row, cosine_to, space_of
from tagwise.core.tags.nearby.candidates import candidates_of
from tagwise.core.tags.signals.probe import SAME_SUBJECT

POSTS_A_TAG = 12
_SEARCHED = 2048
_CELLS = 1024


@kernel
def _members(tags: Ints, posts: PostColumns, own: Ints, public: Ints, space: Space) -> tuple[Array, Ints]:
    """The rows of each tag's latest posts, the user's own first, and their number."""
    cells = np.full(_CELLS, -1, np.int16)
    for at, tag in enumerate(tags[: _CELLS // 2]):
        cell = tag & (_CELLS - 1)
        while cells[cell] >= 0:
            cell = (cell + 1) & (_CELLS - 1)
        cells[cell] = at
    rows, users = np.empty((len(tags), POSTS_A_TAG), np.int32), np.empty((len(tags), POSTS_A_TAG), np.int32)
    sizes = np.zeros(len(tags), np.int32)
    for among, an_account in (own, POSTS_A_TAG), (public, POSTS_AN_ACCOUNT):
        for post in among:
            start, end = bounds_of(posts.tags.spans, post)
            for position in range(start, end):
                tag = posts.tags.data[np.uint64(position)]
                cell = tag & (_CELLS - 1)
                while cells[np.uint64(cell)] >= 0 and tags[np.uint64(cells[np.uint64(cell)])] != tag:
                    cell = (cell + 1) & (_CELLS - 1)
                at = cells[np.uint64(cell)]
                if at >= 0 and sizes[at] < POSTS_A_TAG:
                    row, earlier = post_row(space.of_posts, space.of_items, post, posts.item[post]), 0
                    for member in range(sizes[at]):
                        earlier += users[at, member] == posts.user[post]
                    if row >= 0 and earlier < an_account:
                        rows[at, sizes[at]], users[at, sizes[at]] = row, posts.user[post]
                        sizes[at] += 1
    return rows, sizes


@kernel
def _compare(tags: Ints, records: Array, posts: PostColumns, own: Ints, public: Ints, space: Space) -> None:
    """`centroid_lead` is 1 for the nearest centroid, and falls by e for each tenth of a cosine less."""
    rows, sizes = _members(tags, posts, own, public, space)
    total, top = np.empty(len(space.centre), np.float32), 0.0
    for at, size in enumerate(sizes):
        for entry in range(len(total)):
            total[entry] = 0
        for row in rows[at, :size]:
            add_row(total, space.embeddings.values, row)
        records[at].centroid = max(cosine_to(space, total, size), 0) if size else 0
        top = max(top, records[at].centroid)
    for at in range(len(tags)):
        cosine = records[at].centroid
        records[at].centroid, records[at].centroid_lead = cosine**2, np.exp(10 * (cosine - top)) * min(5 * cosine, 1)


def _describe(context: TagContext, tags: Ints, records: Array) -> None:
    if len(context.case.vector):
        own, public = context.once(candidates_of)
        _compare(tags, records, context.posts, own[:_SEARCHED], public[:_SEARCHED], context.once(space_of))


SIGNAL = Signal(
    [Column("centroid", 10, 0.2, SAME_SUBJECT), Column("centroid_lead", 5, 0, SAME_SUBJECT)], describe=_describe
)
