"""The tags that follow from single words in the user's own posts, such as a product's name or a site's."""

import numpy as np

from tagwise.core.blend.board import Board, entry, open_row
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.numeric.arrays import Array, Ints, Longs
from tagwise.core.numeric.bits import lowest_bit
from tagwise.core.numeric.compiling import fixed_kernel, kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_words import MOST_STEMS, overlap_of
from tagwise.core.tags.nearby.candidates import candidates_of
from tagwise.core.text.quoting import quoted_word

LATEST_POSTS = 12
"""So many of the latest posts with each word are read."""
_LEAST_SHARE = 0.25


@kernel
def _holders(shared: Longs, stems: int) -> tuple[Array, Ints]:
    """The positions of the first posts with each stem, and their number."""
    holders, sizes, open = np.empty((MOST_STEMS, LATEST_POSTS), np.int32), np.zeros(stems, np.int32), -1
    for at in range(len(shared)):
        bits = shared[at] & open
        while bits:
            number = lowest_bit(bits)
            holders[number, sizes[number]] = at
            sizes[number] += 1
            open ^= (sizes[number] == LATEST_POSTS) << number
            bits &= bits - 1
    return holders, sizes


@fixed_kernel
def _associate(board: Board, post_tags: Ragged, own: Ints, shared: Longs, stems: int) -> None:
    """A tag's share of a word's posts, with one more that lacks it. `keyword` is one above the best word's number."""
    holders, sizes = _holders(shared[: len(own)], stems)
    counts = np.zeros(len(board.keys), np.int32)
    for number, size in enumerate(sizes):
        for counting in True, False:
            for at in holders[number, :size]:
                start, end = bounds_of(post_tags.spans, own[at])
                for key in post_tags.data[start:end]:
                    row = open_row(board, key)
                    if counting:
                        counts[row] += 1
                    elif counts[row]:
                        share, counts[row], tag = counts[row] / (size + 1), 0, entry(board, key)
                        tag.keyword_sum += share**2 if share >= _LEAST_SHARE else 0
                        if share > tag.keyword_best:
                            tag.keyword_best, tag.keyword = share, number + 1
    for row in range(board.keys[0]):
        board.rows[row].keyword_sum /= np.sqrt(stems)


def _gather(context: TagContext, board: Board) -> None:
    if context.searches_words and len(context.history):
        overlap, own = context.once(overlap_of), context.once(candidates_of).own
        if len(overlap.stems.codes):
            _associate(board, context.posts.tags, own, overlap.shared, len(overlap.stems.codes))


def _name_word(context: TagContext, _: Ints, records: Array) -> list[str | None]:
    codes = context.once(overlap_of).stems.codes
    words = [quoted_word(context.case.page, codes.item(int(number) - 1)) for number in records["keyword"].tolist()]
    return [word and f"You used it on posts with “{word}”" for word in words]


KEYWORD = Explanation("own_words", "You used it on posts with similar words", _name_word)
SIGNAL = Signal(
    [Column("keyword_best", 4, 0.15, KEYWORD), Column("keyword_sum", 10, 0.2, KEYWORD), Column("keyword")],
    gather=_gather,
)
