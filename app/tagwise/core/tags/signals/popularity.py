"""Each candidate's share of tagged public posts. It also proposes the most used tags, for when nothing is known."""

from tagwise.core.blend.board import Board, open_row, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.numeric.arrays import (
    Ints,
)
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext


@fixed_kernel
def _share_of_posts(board: Board, leaders: Ints, uses: Ints, posts: int) -> None:
    for tag in leaders:
        open_row(board, tag)
    for row in used_rows(board):
        board.rows[row].public_share = uses[board.keys[row]] / (posts + 1)


def _gather(context: TagContext, board: Board) -> None:
    library = context.library
    _share_of_posts(board, library.vocabulary.popular(), library.vocabulary.heard, library.tagged.public_posts)


POPULAR = Explanation("popular", "Used by others on this site")
SIGNAL = Signal([Column("public_share", 1000, 0.1, POPULAR)], gather=_gather)
