"""The latest posts with each shortlisted tag: the user's own, and then other people's."""

import numpy as np

from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import bounds_of
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import fixed_kernel, inlined
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.candidates import POSTS_AN_ACCOUNT, candidates_of

POSTS_A_TAG = 12
_SEARCHED = 2048
_CELLS = 1024


@inlined
def _cell_of(cells: Array, tags: Ints, tag: int) -> int:
    """In an open hash table of positions in `tags`."""
    cell = tag & (_CELLS - 1)
    while cells[np.uint64(cell)] >= 0 and tags[np.uint64(cells[np.uint64(cell)])] != tag:
        cell = (cell + 1) & (_CELLS - 1)
    return cell


@fixed_kernel
def _members(tags: Ints, posts: PostColumns, own: Ints, public: Ints) -> tuple[Array, Ints]:
    cells = np.full(_CELLS, -1, np.int16)
    for at, tag in enumerate(tags[: _CELLS // 2]):
        cells[_cell_of(cells, tags, tag)] = at
    members, sizes = np.empty((len(tags), POSTS_A_TAG), np.int32), np.zeros(len(tags), np.int32)
    for among, of_others in (own[:_SEARCHED], False), (public[:_SEARCHED], True):
        for post in among:
            start, end = bounds_of(posts.tags.spans, post)
            for position in range(start, end):
                at = cells[np.uint64(_cell_of(cells, tags, posts.tags.data[np.uint64(position)]))]
                if at >= 0 and sizes[at] < POSTS_A_TAG:
                    earlier = 0
                    for member in range(sizes[at] if of_others else 0):
                        earlier += posts.user[members[at, member]] == posts.user[post]
                    members[at, sizes[at]] = post
                    sizes[at] += earlier < POSTS_AN_ACCOUNT
    return members, sizes


def members_of(context: TagContext, tags: Ints) -> tuple[Array, Ints]:
    """A row of posts for each tag, and how many each row holds."""
    key = members_of, tags.tobytes()
    if key not in context.found:
        context.found[key] = _members(tags, context.posts, *context.once(candidates_of))
    return context.found[key]  # type: ignore[no-any-return]
