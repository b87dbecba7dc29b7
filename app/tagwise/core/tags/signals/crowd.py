"""What similar users and everyone else write."""

from tagwise.core.blend.board import Board, row_for
from tagwise.core.blend.signals import Column, Describing, Gathering
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows
from tagwise.core.library.tally import count_of
from tagwise.core.numeric.arrays import Floats, Ints, Longs, Sparse, span_of, value_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.cases import TagScene
from tagwise.core.tags.statistics import TagStatistics

_POSTS_A_NEIGHBOUR = 6


@kernel
def _neighbourhood(board: Board, posts: PostColumns, timelines: Ragged, near: Sparse, user: int, column: int) -> None:
    slot, keys, values = board
    spans, tags = posts.tags
    first, last = span_of(near.indptr, user)
    expect_rows(timelines, near.keys[first:last])
    for at in range(first, last):
        oldest, newest = bounds_of(timelines.spans, near.keys[at])
        expect_rows(posts.tags, timelines.data[max(oldest, newest - _POSTS_A_NEIGHBOUR) : newest])
        left = _POSTS_A_NEIGHBOUR
        while left and newest > oldest:
            newest -= 1
            if not posts.private[timelines.data[newest]]:
                left -= 1
                start, end = bounds_of(spans, timelines.data[newest])
                for position in range(start, end):
                    values[row_for(slot, keys, tags[position]), column] += near.weights[at] / 30


@kernel
def _popular(board: Board, leaders: Ints, public: Ints, posts: int, column: int) -> None:
    slot, keys, values = board
    for tag in leaders:
        row_for(slot, keys, tag)
    for row in range(2, keys[0]):
        values[row, column] = public[keys[row]] / (posts + 1)


@kernel
def _character(tags: Ints, evidence: Floats, statistics: TagStatistics, public: Ints, own: Longs, column: int) -> None:
    for at, tag in enumerate(tags):
        evidence[at, column] = max(public[tag] - count_of(own, tag), 0)
        evidence[at, column + 1] = value_of(statistics.breadth, tag, 0)
        evidence[at, column + 2] = value_of(statistics.trend, tag, 0)
        evidence[at, column + 3] = value_of(statistics.stickiness, tag, 0)
        evidence[at, column + 4] = value_of(statistics.agreement, tag, 0)


def _gather(scene: TagScene, board: Board, column: int) -> None:
    library = scene.library
    _neighbourhood(board, scene.posts, library.user_posts.rows, scene.model.neighbours, scene.case.user, column)
    leaders = library.vocabulary.popular()
    _popular(board, leaders, library.vocabulary.public, library.public_posts, column + 1)


def _describe(scene: TagScene, tags: Ints, evidence: Floats, column: int) -> None:
    vocabulary = scene.library.vocabulary
    _character(tags, evidence, scene.model.tags, vocabulary.public, scene.own_tags, column)


crowd = Gathering(
    _gather, [Column("neighbourhood", 100, 0.1, "similar_users"), Column("public_share", 1000, 0.1, "popular")]
)
character = Describing(
    _describe,
    [
        Column("others_uses", 1),
        Column("breadth", 300),
        Column("trend", 1000),
        Column("stickiness", 1),
        Column("agreement", 3),
    ],
)
