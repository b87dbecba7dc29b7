"""The items that best stand for the user's leading tags."""

from tagwise.core.blend.board import Board, entry, top_rows
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.signals.tag_match import FITS_INTERESTS
from tagwise.core.items.tag_profile import LEADING_TAGS, build_profile
from tagwise.core.numeric.arrays import Longs, Sparse, span_of
from tagwise.core.numeric.compiling import fixed_kernel


@fixed_kernel
def _propose(board: Board, profile: Board, by_tag: Sparse, codes: Longs) -> None:
    for vector in profile.rows["own_lately"], profile.rows["expanded"], profile.rows["crowd_lately"]:
        for row in top_rows(profile.keys, vector, codes, LEADING_TAGS):
            start, end = span_of(by_tag.indptr, profile.keys[row])
            for at in range(start, end):
                entry(board, by_tag.keys[at]).typical += vector[row] * by_tag.weights[at]


def _gather(context: ItemContext, board: Board) -> None:
    _propose(board, build_profile(context), context.model.items_by_tag, context.library.lexicon.tags.codes)


SIGNAL = Signal([Column("typical", 3, 0.06, FITS_INTERESTS)], gather=_gather)
