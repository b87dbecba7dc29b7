"""What the user wrote on the posts that are nearest in meaning."""

from tagwise.core.blend.board import COMMON, Board, open_row, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.pool import Ragged, row_of
from tagwise.core.numeric.arrays import Array, Floats, Ints
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_meaning import DOUBT, Nearest, nearest_own
from tagwise.core.tags.nearby.candidates import cite


@kernel
def vote(board: Board, post_tags: Ragged, nearest: Nearest, share: Floats, best: Floats, nearness: Floats) -> None:
    """The nearest posts vote for their tags with their cosine cubed. The last three are the columns to write."""
    total = DOUBT
    for post, cosine in zip(nearest.posts, nearest.cosines):  # noqa: B905
        total += cosine**3
        for key in row_of(post_tags, post):
            row = open_row(board, key)
            share[row] += cosine**3
            best[row] = max(best[row], cosine**2)
    for row in used_rows(board):
        share[row] /= total
    nearness[COMMON] = nearest.cosines[0] ** 2


def _gather(context: TagContext, board: Board) -> None:
    if len(context.case.vector) and len((nearest := context.once(nearest_own)).posts):
        rows = board.rows
        vote(board, context.posts.tags, nearest, rows["meant_share"], rows["meant_best"], rows["meant_nearest"])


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
