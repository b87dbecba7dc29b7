"""How often the user has written each tag."""

import numpy as np

from tagwise.core.blend.board import Board, common, enter, entry, row_of_key
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.tally import COUNT
from tagwise.core.numeric.arrays import Longs
from tagwise.core.numeric.compiling import fixed_kernel, kernel
from tagwise.core.numeric.selection import by_code
from tagwise.core.tags.context import TagContext

_PROPOSED_ONE_IN = 50
"""A tag on fewer of the user's posts than this is counted only if another signal has proposed it."""


@kernel
def _propose(board: Board, own: Longs, codes: Longs, posts: int) -> None:
    """In order of code, since a board that fills up takes only the first."""
    tags, size = np.empty(len(own), np.int32), 0
    for packed in own:
        tags[size] = packed >> 32
        size += (packed & COUNT) * _PROPOSED_ONE_IN >= posts and not row_of_key(board, packed >> 32)
    enter(board, by_code(tags[:size], codes))


@fixed_kernel
def _count_uses(board: Board, own: Longs, codes: Longs, posts: int) -> None:
    _propose(board, own, codes, posts)
    taggings = used_once = 0
    for packed in own:
        uses = packed & COUNT
        taggings, used_once = taggings + uses, used_once + (uses == 1)
        if row_of_key(board, packed >> 32):
            tag = entry(board, packed >> 32)
            tag.own_share, tag.own_uses = uses / (posts + 1), uses
    common(board).user_posts, common(board).novelty = posts, used_once / (taggings + 1)


def _gather(context: TagContext, board: Board) -> None:
    if len(context.history):
        _count_uses(board, context.own_tags, context.library.lexicon.tags.codes, len(context.history))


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
