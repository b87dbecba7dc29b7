"""How lately the user wrote each tag: by time, by posts since, and within this session."""

import numpy as np

from tagwise.core.blend.board import Board, common, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.history import CLOCK_SLACK
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import bounds_of
from tagwise.core.library.prefetching import expect_rows
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import fixed_kernel, inlined
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.signals.frequency import FREQUENT

LATEST_POSTS = 64
RECENT_SECONDS = 30 * 86400
_UNKNOWN_AGE = 3e8
_FAST, _SLOW = 0.6, 0.92
"""What is left of a post's weight after each later one."""
_SESSION = 1800


@inlined
def _age(at: float, time: float) -> float:
    return max(at - time, 0.0) if -CLOCK_SLACK < at - time < _UNKNOWN_AGE else _UNKNOWN_AGE


@fixed_kernel
def _decay(board: Board, posts: PostColumns, latest: Ints, at: float) -> None:
    """Each tag's share of the posts under four kinds of decay. `activation` is ACT-R's base level, age ** -0.5."""
    spans, tags = posts.tags
    expect_rows(posts.tags, latest)
    fast, slow, activation, session, size, repeats = 1 - _FAST, 1 - _SLOW, 0.0, 0.0, 0.0, 0.0
    for rank, post in enumerate(latest[::-1]):
        age = _age(at, posts.time[post])
        power_law, in_session = 1 / np.sqrt(age + 1), 1 / (1 + age / _SESSION)
        start, end = bounds_of(spans, post)
        for position in range(start, end):
            tag = entry(board, tags[position])
            if tag.posts_since == 0:
                tag.posts_since, tag.time_since = 1 / (1 + rank), np.sqrt(power_law)
            else:
                repeats += slow
            tag.activation += power_law
            tag.fast_decay += fast
            tag.slow_decay += slow
            tag.session_share += in_session
        activation, session, size = activation + power_law, session + in_session, size + slow * (end - start)
        fast, slow = fast * _FAST, slow * _SLOW
    for row in used_rows(board):
        board.rows[row].activation /= activation
        board.rows[row].session_share /= session + 0.5
    habits = common(board)
    habits.minutes_idle, habits.session_posts = _age(at, posts.time[latest[-1]]) / 60, session
    habits.tags_a_post, habits.repetition = size / (1 - slow / (1 - _SLOW)), repeats / (size + 1e-6)


def _gather(context: TagContext, board: Board) -> None:
    if len(context.history):
        _decay(board, context.posts, context.history[-LATEST_POSTS:], context.case.at)


def _if_recent(_: TagContext, __: Ints, records: Array) -> list[Explanation | None]:
    """The user's latest posts may be years old, or undated."""
    return [None if since >= (RECENT_SECONDS + 1) ** -0.25 else FREQUENT for since in records["time_since"].tolist()]


RECENT = Explanation("recent", "You used it recently", _if_recent)
SIGNAL = Signal(
    [
        Column("activation", 30, 0.3, RECENT),
        Column("fast_decay", 30, 0.2, RECENT),
        Column("slow_decay", 50, 0.3, RECENT),
        Column("session_share", 20, 0.3, RECENT),
        Column("posts_since", 30, 0, RECENT),
        Column("time_since", 50, 0, RECENT),
        Column("minutes_idle", 1),
        Column("session_posts", 2),
        Column("tags_a_post", 1),
        Column("repetition", 3),
    ],
    gather=_gather,
)
