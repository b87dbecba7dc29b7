"""How often the user has written each tag."""

from tagwise.core.blend.board import Board, common, entry, row_of_key
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.tally import COUNT
from tagwise.core.numeric.arrays import Longs
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.context import TagContext

_PROPOSED_ONE_IN = 50
"""A tag on fewer of the user's posts than this is counted only if another signal has proposed it."""


@kernel
def _count_uses(board: Board, own: Longs, posts: int) -> None:
    taggings = used_once = 0
    for packed in own:
        uses = packed & COUNT
        taggings, used_once = taggings + uses, used_once + (uses == 1)
        if uses * _PROPOSED_ONE_IN >= posts or row_of_key(board, packed >> 32):
            tag = entry(board, packed >> 32)
            tag.own_share, tag.own_uses = uses / (posts + 1), uses
    common(board).user_posts, common(board).novelty = posts, used_once / (taggings + 1)


def _gather(context: TagContext, board: Board) -> None:
    if len(context.history):
        _count_uses(board, context.own_tags, len(context.history))


FREQUENT = Explanation("frequent", "You have used it before")
SIGNAL = Signal(
    [
        Column("own_share", 50, 0.3, FREQUENT),
        Column("own_uses", 1, 0, FREQUENT),
        Column("user_posts", 1),
        Column("novelty", 10),
    ],
    gather=_gather,
)
