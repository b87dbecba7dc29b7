"""What other people wrote on the public posts that are nearest in meaning."""

from tagwise.core.blend.board import Board
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_meaning import nearest_public
from tagwise.core.tags.nearby.candidates import cite
from tagwise.core.tags.signals.own_meaning import vote


def _gather(context: TagContext, board: Board) -> None:
    if len(context.case.vector) and len((nearest := context.once(nearest_public)).posts):
        rows = board.rows
        vote(board, context.posts.tags, nearest, rows["near_share"], rows["near_best"], rows["near_nearest"])


def _cite(context: TagContext, tags: Ints, _: Array) -> list[str | None]:
    return cite(context, context.once(nearest_public).posts, tags)


NEAR = Explanation("public_meaning", "Others used it on posts about the same subject", _cite)
SIGNAL = Signal(
    [
        Column("near_share", 20, 0.8, NEAR),
        Column("near_best", 10, 0.2, NEAR),
        Column("near_nearest", 5),
    ],
    gather=_gather,
)
