"""Whether a tag's posts tend to name it. `haskell` is unlikely on a page that does not say so, and `article` is not."""

from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.numeric.arrays import Array, Floats, Ints
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_words import Documents, documents_of, post_has
from tagwise.core.tags.nearby.members import members_of


@fixed_kernel
def _count(
    tags: Ints, records: Array, parts: Floats, members: Array, sizes: Ints, names: Ragged, documents: Documents
) -> None:
    """A tag that this page names has the share of its posts that named it; another has the share that did not."""
    for at, tag in enumerate(tags):
        start, end = bounds_of(names.spans, tag)
        named = 0
        for member in range(sizes[at]):
            post, whole = members[at, member], True
            for position in range(start, end):
                word = names.data[position]
                whole &= post_has(documents, post, word)
            named += whole
        share = (named + 0.5) / (sizes[at] + 1)
        records[at].named_as_usual, records[at].needs_naming = (share, 0.0) if parts[at] > 0.99 else (0.0, share)


def _describe(context: TagContext, tags: Ints, records: Array, parts: Floats) -> None:
    if context.searches_words:
        names = context.library.lexicon.phrases.words
        _count(tags, records, parts, *members_of(context, tags), names, documents_of(context))


SIGNAL = Signal([Column("named_as_usual", 2), Column("needs_naming", 2)], describe=_describe, needs=["part_anywhere"])
