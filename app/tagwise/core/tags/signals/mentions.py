"""Tags that the title, text or address names."""

from tagwise.core.blend.board import Board, common, entry
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.lexicon import BUCKETS, PHRASE_WORDS, Phrases
from tagwise.core.library.pool import bounds_of
from tagwise.core.library.tally import count_of
from tagwise.core.numeric.arrays import Ints, Longs
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.text.words import TEXT, mix


@kernel
def _find_names(board: Board, words: Ints, phrases: Phrases, public: Ints, own: Longs) -> None:
    """Look up each short run of words among the names of the tags that the user may see."""
    spans, tags = phrases.buckets
    for first in range(len(words)):
        code = 0
        for last in range(first, min(first + PHRASE_WORDS, len(words))):
            code = mix(code, words[last] >> 2)
            start, end = bounds_of(spans, code % BUCKETS)
            for position in range(start, end):
                if phrases.code[tags[position]] == code and (public[tags[position]] or count_of(own, tags[position])):
                    tag = entry(board, tags[position])
                    if words[first] & 3 == TEXT:
                        tag.named_in_text += 1 / (1 + 3 * tag.named_in_text)
                    else:
                        tag.named_in_title = 1
    common(board).words = len(words)


def _gather(context: TagContext, board: Board) -> None:
    library, words = context.library, context.case.words
    if len(words):
        _find_names(board, words, library.lexicon.phrases, library.vocabulary.public, context.own_tags)


MENTIONED = Explanation("mentioned", "Named in the title, text or address")
SIGNAL = Signal(
    [Column("named_in_title", 2, 0.4, MENTIONED), Column("named_in_text", 2, 0.08, MENTIONED), Column("words", 1)],
    gather=_gather,
)
