"""The share of each tag's own words that the post has, in any order and any form."""

from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_words import letters_of_page, overlap_of
from tagwise.core.text.quoting import quoted_part
from tagwise.core.text.spelling import IN_TEXT, POINT
from tagwise.core.text.words import FAMILY, TEXT


@fixed_kernel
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


@fixed_kernel
def _find_inside(tags: Ints, records: Array, letters: Ints, names: Ragged) -> None:
    """Look for each name's letters in the title and address, as in a compound or a site's name. Longer says more."""
    for at, tag in enumerate(tags):
        start, end = bounds_of(names.spans, tag)
        for first in range(len(letters) - (end - start) + 1):
            if letters[first] & IN_TEXT:
                break
            size = 0
            while size < end - start and letters[first + size] & POINT == names.data[start + size]:
                size += 1
            if size == end - start:
                records[at].inside_word = min(size / 8, 1)


def _describe(context: TagContext, tags: Ints, records: Array) -> None:
    words = context.once(overlap_of).words if context.searches_words else context.case.words
    _count_parts(tags, records, words, context.library.lexicon.phrases.words)
    if context.searches_words and len(words):
        _find_inside(tags, records, context.once(letters_of_page), context.library.lexicon.letters.names)


def _quote(context: TagContext, tags: Ints, _: Array) -> list[str | None]:
    found = [quoted_part(context.case.page, name) for name in context.library.lexicon.tags.many(tags)]
    return [quote and f"Goes with “{quote.words}” in the {quote.place}" for quote in found]


PARTLY_NAMED = Explanation("words", "Goes with words in the title, text or address", _quote)
SIGNAL = Signal(
    [
        Column("part_in_title", 2, 0.05, PARTLY_NAMED),
        Column("part_anywhere", 2, 0, PARTLY_NAMED),
        Column("inside_word", 2, 0, PARTLY_NAMED),
        Column("parts", 1),
    ],
    describe=_describe,
)
