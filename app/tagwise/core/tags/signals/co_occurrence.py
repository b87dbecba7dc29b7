"""The user's own posts that hold chosen tags: what individual rules say, but live and leaning on the latest."""

from tagwise.core.blend.board import Board, common, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import bounds_of
from tagwise.core.library.prefetching import expect_rows
from tagwise.core.numeric.arrays import Ints, position_of
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext

LATEST_POSTS = 600


@fixed_kernel
def _count_beside(board: Board, posts: PostColumns, latest: Ints, chosen: Ints) -> None:
    """A post weighs the square of the share of the chosen tags that it holds."""
    spans, tags = posts.tags
    expect_rows(posts.tags, latest)
    total = lately = 0.0
    for rank, post in enumerate(latest[::-1]):
        start, end = bounds_of(spans, post)
        shared = 0
        for position in range(start, end):
            shared += position_of(chosen, tags[position]) >= 0
        if shared:
            weight = (shared / len(chosen)) ** 2
            total, lately = total + weight, lately + weight / (1 + rank)
            for position in range(start, end):
                tag = entry(board, tags[position])
                tag.beside_uses += weight
                tag.beside_lately += weight / (1 + rank)
    for row in used_rows(board):
        tag = board.rows[row]
        tag.beside_share = tag.beside_uses / (total + 0.5)
        tag.beside_lately /= lately + 0.02
    common(board).chosen_uses, common(board).chosen_lately = total, lately


def _gather(context: TagContext, board: Board) -> None:
    if len(context.case.chosen):
        _count_beside(board, context.posts, context.history[-LATEST_POSTS:], context.case.chosen)


TOGETHER = Explanation("together", "You have used it with the tags already chosen")
SIGNAL = Signal(
    [
        Column("beside_share", 20, 1.0, TOGETHER),
        Column("beside_lately", 20, 0.6, TOGETHER),
        Column("beside_uses", 1, 0, TOGETHER),
        Column("chosen_uses", 1),
        Column("chosen_lately", 30),
    ],
    gather=_gather,
)
