"""How often and how lately the user wrote each tag, alone and beside the tags already chosen."""

import numpy as np

from tagwise.core.blend.board import Board, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import bounds_of
from tagwise.core.library.prefetching import expect_rows
from tagwise.core.library.tally import COUNT
from tagwise.core.numeric.arrays import Ints, Longs, position_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.cases import TagScene

LATEST_POSTS = 64
POSTS_FOR_COMPANY = 600
_UNKNOWN_AGE = 3e8


@kernel
def _recent(board: Board, posts: PostColumns, history: Ints, at: float, column: int) -> None:
    slot, keys, values = board
    spans, tags = posts.tags
    expect_rows(posts.tags, history[-LATEST_POSTS:])
    fast, slow, activation, session, size, repeats = 0.4, 0.08, 0.0, 0.0, 0.0, 0.0
    for rank, post in enumerate(history[::-1][:LATEST_POSTS]):
        age = at - posts.time[post]
        age = max(age, 0.0) if age < _UNKNOWN_AGE else _UNKNOWN_AGE
        power_law, near = 1 / np.sqrt(age + 1), 1 / (1 + age / 1800)
        start, end = bounds_of(spans, post)
        for position in range(start, end):
            row = row_for(slot, keys, tags[position])
            if values[row, column + 4] == 0:
                values[row, column + 4] = 1 / (1 + rank)
                values[row, column + 5] = np.sqrt(power_law)
            else:
                repeats += slow
            values[row, column] += power_law
            values[row, column + 1] += fast
            values[row, column + 2] += slow
            values[row, column + 3] += near
        if rank == 0:
            values[-1, column + 6] = age / 60
        activation, session, size = activation + power_law, session + near, size + slow * (end - start)
        fast, slow = fast * 0.6, slow * 0.92
    for row in range(1, keys[0]):
        values[row, column] /= activation
        values[row, column + 3] /= session + 0.5
    values[-1, column + 7] = session
    values[-1, column + 8] = size / (1 - slow / 0.08)
    values[-1, column + 9] = repeats / (size + 1e-6)


@kernel
def _frequent(board: Board, own: Longs, posts: int, column: int) -> None:
    slot, keys, values = board
    taggings = once = 0
    for entry in own:
        uses = entry & COUNT
        taggings, once = taggings + uses, once + (uses == 1)
        if uses * 50 >= posts or slot[entry >> 32]:
            row = row_for(slot, keys, entry >> 32)
            values[row, column], values[row, column + 1] = uses / (posts + 1), uses
    values[-1, column + 2] = posts
    values[-1, column + 3] = once / (taggings + 1)


@kernel
def _company(board: Board, posts: PostColumns, history: Ints, chosen: Ints, column: int) -> None:
    """The user's own posts that hold chosen tags: what individual rules say, but live and leaning on the latest."""
    slot, keys, values = board
    spans, tags = posts.tags
    expect_rows(posts.tags, history[-POSTS_FOR_COMPANY:])
    total = lately = 0.0
    for rank, post in enumerate(history[::-1][:POSTS_FOR_COMPANY]):
        start, end = bounds_of(spans, post)
        shared = 0
        for position in range(start, end):
            shared += position_of(chosen, tags[position]) >= 0
        if shared:
            weight = (shared / len(chosen)) ** 2
            fresh = weight / (1 + rank)
            for position in range(start, end):
                row = row_for(slot, keys, tags[position])
                values[row, column] += weight
                values[row, column + 1] += fresh
            total, lately = total + weight, lately + fresh
    for row in range(1, keys[0]):
        values[row, column + 2] = values[row, column]
        values[row, column] /= total + 0.5
        values[row, column + 1] /= lately + 0.02
    values[-1, column + 3], values[-1, column + 4] = total, lately


def _gather_habits(scene: TagScene, board: Board, column: int) -> None:
    if len(scene.history):
        _recent(board, scene.posts, scene.history, scene.case.at, column)
        _frequent(board, scene.own_tags, len(scene.history), column + 10)


def _gather_company(scene: TagScene, board: Board, column: int) -> None:
    if len(scene.case.chosen):
        _company(board, scene.posts, scene.history, scene.case.chosen, column)


habits = Gathering(
    _gather_habits,
    [
        Column("activation", 30, 0.3, "recent"),
        Column("fast_decay", 30, 0.2, "recent"),
        Column("slow_decay", 50, 0.3, "recent"),
        Column("session_share", 20, 0.3, "recent"),
        Column("posts_since", 30, 0, "recent"),
        Column("time_since", 50, 0, "recent"),
        Column("minutes_idle", 1),
        Column("session_posts", 2),
        Column("tags_a_post", 1),
        Column("repetition", 3),
        Column("own_share", 50, 0.3, "frequent"),
        Column("own_uses", 1, 0, "frequent"),
        Column("user_posts", 1),
        Column("novelty", 10),
    ],
)
company = Gathering(
    _gather_company,
    [
        Column("company_share", 20, 1.0, "together"),
        Column("company_lately", 20, 0.6, "together"),
        Column("company_uses", 1, 0, "together"),
        Column("company_posts", 1),
        Column("company_freshness", 30),
    ],
)
