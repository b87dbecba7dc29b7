"""The share of each tag's own words that the post has, in any order and any form."""

from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_words import overlap_of
from tagwise.core.tags.signals.words import WITH_WORDS
from tagwise.core.text.words import FAMILY, TEXT


@kernel
def _count_parts(tags: Ints, records: Array, words: Ints, tag_words: Ragged) -> None:
    spans, parts = tag_words
    for at, tag in enumerate(tags):
        start, end = bounds_of(spans, tag)
        for position in range(start, end):
            anywhere = prominent = False
            for word in words:
                same = word >> FAMILY == parts[position] >> FAMILY
                anywhere |= same
                prominent |= same & (word & 3 != TEXT)
            records[at].part_in_title += prominent / (end - start)
            records[at].part_anywhere += anywhere / (end - start)
        records[at].parts = end - start


def _describe(context: TagContext, tags: Ints, records: Array) -> None:
    words = context.once(overlap_of).words if len(context.case.words) else context.case.words
    _count_parts(tags, records, words, context.library.lexicon.phrases.words)


SIGNAL = Signal(
    [Column("part_in_title", 2, 0.05, WITH_WORDS), Column("part_anywhere", 2, 0, WITH_WORDS), Column("parts", 1)],
    describe=_describe,
)
