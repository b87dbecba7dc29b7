"""What the users who tag most like this one wrote in their latest public posts."""

from tagwise.core.blend.board import Board, entry
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows
from tagwise.core.numeric.arrays import Sparse, span_of
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext

POSTS_A_NEIGHBOUR = 6


@fixed_kernel
def _count_latest(board: Board, posts: PostColumns, timelines: Ragged, neighbours: Sparse, user: int) -> None:
    spans, tags = posts.tags
    first, last = span_of(neighbours.indptr, user)
    expect_rows(timelines, neighbours.keys[first:last])
    for at in range(first, last):
        oldest, newest = bounds_of(timelines.spans, neighbours.keys[at])
        expect_rows(posts.tags, timelines.data[max(oldest, newest - POSTS_A_NEIGHBOUR) : newest])
        left = POSTS_A_NEIGHBOUR
        while left and newest > oldest:
            newest -= 1
            if not posts.private[timelines.data[newest]]:
                left -= 1
                start, end = bounds_of(spans, timelines.data[newest])
                for position in range(start, end):
                    entry(board, tags[position]).neighbourhood += neighbours.weights[at] / 30


def _gather(context: TagContext, board: Board) -> None:
    timelines = context.library.tagged.user_posts.rows
    _count_latest(board, context.posts, timelines, context.model.neighbours, context.case.user)


BY_NEIGHBOURS = Explanation("similar_users", "People who tag like you use it")
SIGNAL = Signal([Column("neighbourhood", 100, 0.1, BY_NEIGHBOURS)], gather=_gather)
