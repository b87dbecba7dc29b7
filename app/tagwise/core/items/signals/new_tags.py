"""Newcomers whose tags fit the user's."""

import numpy as np

from tagwise.core.blend.board import Board, lookup
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.newcomers import Newcomers, propose
from tagwise.core.items.signals.tag_match import FITS_INTERESTS
from tagwise.core.items.tag_profile import profile_board
from tagwise.core.numeric.arrays import Floats
from tagwise.core.numeric.compiling import fixed_kernel


@fixed_kernel
def _match(board: Board, profile: Board, newcomers: Newcomers, user: int) -> None:
    """The best of the cosines with the user's own tags, their latest, and those of their latest items."""
    indptr, tags, weights = newcomers.profiles
    fits = np.empty(len(newcomers.items), np.float32)
    for row in range(len(fits)):
        own = lately = crowd = np.float32(0)
        for at in range(indptr[row], indptr[row + 1]):
            tag = lookup(profile, tags[at])
            own, lately, crowd = (
                own + weights[at] * tag.own,
                lately + weights[at] * tag.own_lately,
                crowd + weights[at] * tag.crowd,
            )
        fits[row] = max(own, lately, crowd)
    propose(board, board.rows["new_tags"], newcomers, np.arange(len(fits), dtype=np.int32), fits, user)


def _gather(context: ItemContext, board: Board, _: Floats) -> None:
    _match(board, profile_board(context), context.newcomers, context.history.user)


SIGNAL = Signal([Column("new_tags", 5, 0.1, FITS_INTERESTS)], gather=_gather, needs=["typical"])
