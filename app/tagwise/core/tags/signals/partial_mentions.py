"""The share of each tag's own words that the post has, in any order."""

from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.signals.words import WITH_WORDS
from tagwise.core.text.words import TEXT


@kernel
def _count_parts(tags: Ints, records: Array, words: Ints, tag_words: Ragged) -> None:
    spans, parts = tag_words
    for at, tag in enumerate(tags):
        start, end = bounds_of(spans, tag)
        for position in range(start, end):
            anywhere = prominent = False
            for word in words:
                same = word >> 2 == parts[position] >> 2
                anywhere |= same
                prominent |= same & (word & 3 != TEXT)
            records[at].part_in_title += prominent / (end - start)
            records[at].part_anywhere += anywhere / (end - start)
        records[at].parts = end - start


def _describe(context: TagContext, tags: Ints, records: Array) -> None:
    _count_parts(tags, records, context.case.words, context.library.lexicon.phrases.words)


SIGNAL = Signal(
    [Column("part_in_title", 2, 0.05, WITH_WORDS), Column("part_anywhere", 2, 0, WITH_WORDS), Column("parts", 1)],
    describe=_describe,
)
