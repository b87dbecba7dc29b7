"""The user's latest posts, as far as this one continues their subject."""

import numpy as np

from tagwise.core.blend.board import Board, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import row_of
from tagwise.core.numeric.arrays import Array, Floats, Ints
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_meaning import Space, cosine_to, rows_of, space_of
from tagwise.core.tags.nearby.candidates import candidates_of, cite

LATEST_POSTS = 48
_SESSION = 1800


@fixed_kernel
def _vote(board: Board, posts: PostColumns, latest: Ints, space: Space, now: float) -> Floats:
    """A post weighs its cosine squared over its rank, and its cosine over its age in sessions. Returns the first."""
    weights, by_rank, by_age = np.zeros(len(latest), np.float32), 0.02, 0.1
    for rank, row in enumerate(rows_of(latest, posts.item, space.of_posts, space.of_items)):
        cosine = cosine_to(space, space.embeddings.values[row], 1) if row >= 0 else 0.0
        if cosine > 0:
            age = now - posts.time[latest[rank]]
            weights[rank], in_session = cosine**2 / (1 + rank), cosine / (1 + age / _SESSION) if 0 <= age < 1e9 else 0
            by_rank, by_age = by_rank + weights[rank], by_age + in_session
            for key in row_of(posts.tags, latest[rank]):
                tag = entry(board, key)
                tag.thread_lately += weights[rank]
                tag.thread_session += in_session
    for row in used_rows(board):
        board.rows[row].thread_lately /= by_rank
        board.rows[row].thread_session /= by_age
    return weights


def _gather(context: TagContext, board: Board) -> None:
    if len(context.case.vector) and len(context.history):
        latest = context.once(candidates_of).own[:LATEST_POSTS]
        context.found[_gather] = _vote(board, context.posts, latest, context.once(space_of), context.case.at)


def _cite(context: TagContext, tags: Ints, _: Array) -> list[str | None]:
    return cite(context, context.once(candidates_of).own[np.argsort(-context.found[_gather], kind="stable")], tags)


SAME_THREAD = Explanation("meaning", "You used it on posts about the same subject", _cite)
SIGNAL = Signal(
    [Column("thread_lately", 20, 0.4, SAME_THREAD), Column("thread_session", 20, 0.3, SAME_THREAD)], gather=_gather
)
