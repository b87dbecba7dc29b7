"""What the user wrote on the posts that are nearest in meaning."""

from tagwise.core.blend.board import Board, common, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.pool import Ragged, row_of
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_meaning import DOUBT, Nearest, nearest_own
from tagwise.core.tags.nearby.candidates import cite


@kernel
def _vote(board: Board, post_tags: Ragged, nearest: Nearest) -> None:
    """The nearest posts vote for their tags with their cosine cubed."""
    total = DOUBT
    for post, cosine in zip(nearest.posts, nearest.cosines):  # noqa: B905
        total += cosine**3
        for key in row_of(post_tags, post):
            tag = entry(board, key)
            tag.meant_share += cosine**3
            tag.meant_best = max(tag.meant_best, cosine**2)
    for row in used_rows(board):
        board.rows[row].meant_share /= total
    common(board).meant_nearest = nearest.cosines[0] ** 2


def _gather(context: TagContext, board: Board) -> None:
    if len(context.case.vector) and len((nearest := context.once(nearest_own)).posts):
        _vote(board, context.posts.tags, nearest)


def _cite(context: TagContext, tags: Ints, _: Array) -> list[str | None]:
    return cite(context, context.once(nearest_own).posts, tags)


MEANT_ALIKE = Explanation("meaning", "You used it on posts about the same subject", _cite)
SIGNAL = Signal(
    [
        Column("meant_share", 20, 1.0, MEANT_ALIKE),
        Column("meant_best", 10, 0.2, MEANT_ALIKE),
        Column("meant_nearest", 5),
    ],
    gather=_gather,
)
