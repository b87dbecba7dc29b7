"""What the user wrote on posts worded like this one. It needs no model and no other user."""

from tagwise.core.blend.board import Board, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.pool import Ragged, row_of
from tagwise.core.numeric.arrays import Array, Floats, Ints
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_words import overlap_of
from tagwise.core.tags.nearby.candidates import cite


@fixed_kernel
def _vote(board: Board, post_tags: Ragged, nearest: Ints, likeness: Floats) -> None:
    """The nearest posts vote for their tags with their likeness squared."""
    squares = 0.05
    for at, post in enumerate(nearest):
        squares += likeness[at] ** 2
        for key in row_of(post_tags, post):
            tag = entry(board, key)
            tag.worded_share += likeness[at] ** 2
            tag.worded_best = max(tag.worded_best, likeness[at])
    for row in used_rows(board):
        board.rows[row].worded_share /= squares


def _gather(context: TagContext, board: Board) -> None:
    if context.searches_words and len(context.history):
        overlap = context.once(overlap_of)
        _vote(board, context.posts.tags, overlap.nearest, overlap.likeness)


def _cite(context: TagContext, tags: Ints, _: Array) -> list[str | None]:
    return cite(context, context.once(overlap_of).nearest, tags)


WORDED_ALIKE = Explanation("own_words", "You used it on posts with similar words", _cite)
SIGNAL = Signal(
    [Column("worded_share", 20, 1.0, WORDED_ALIKE), Column("worded_best", 10, 0.1, WORDED_ALIKE)], gather=_gather
)
