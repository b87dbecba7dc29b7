"""Giving many posts other tags at once, as a merge or its undo does, without building the library again.

`prepare` only reads, so it can run beside requests for as long as nothing changes the library. `adopt` takes no time.
A tagged post stays tagged, so timelines, savers and everything about items but their tags stay as they are.
"""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.lexicon import Lexicon
from tagwise.core.library.library import Library
from tagwise.core.library.ordering import order_rows
from tagwise.core.library.pool import Pool
from tagwise.core.library.tally import packed, unpacked
from tagwise.core.library.variants import Variants
from tagwise.core.library.vocabulary import Vocabulary
from tagwise.core.numeric.arrays import Array, Ints


class Taggings(NamedTuple):
    """All the tags of some posts or catalogue entries."""

    owner: Array
    spelling: Array


class Retagged(NamedTuple):
    tags: Pool
    variants: Variants
    entry_tags: Pool
    item_tags: Pool
    tag_counts: Ints
    vocabulary: Vocabulary


def prepare(library: Library, of_posts: Taggings, of_entries: Taggings) -> Retagged:
    """The spellings must have been put."""
    lexicon = library.lexicon
    owner, spelling = _distinct(of_posts, lexicon)
    tags = _with_rows(library.posts.tags, owner, lexicon.tag_of[spelling])
    variants = library.posts.variants.replaced(owner, spelling, lexicon.variant[spelling])
    entry, entry_spelling = _distinct(of_entries, lexicon)
    entry_tags = _with_rows(library.catalogue.tags, entry, lexicon.tag_of[entry_spelling])
    for pool in tags, entry_tags:
        order_rows(pool.rows, lexicon.tags.codes)

    posts, changed = library.posts, owner[np.diff(owner, prepend=-1) > 0]
    before = library.uses_in(library.corpus_of(changed, posts.tags), posts.variants)
    after = library.uses_in(library.corpus_of(changed, tags), variants)
    tag_counts = library.tag_counts.copy()
    np.add.at(tag_counts, posts.user[changed], tags.lengths()[changed] - posts.tags.lengths()[changed])

    touched = np.zeros(len(library.catalogue.listed), np.bool_)
    touched[posts.item[changed]] = True
    on_touched = np.flatnonzero(touched[posts.item] & ~posts.private & (posts.user >= 0)).astype(np.int32)
    counts = library.corpus_of(on_touched, tags).item_tags.tocoo()
    item_tags = _with_rows(library.item_tags, counts.row, packed(counts.col, counts.data))
    return Retagged(tags, variants, entry_tags, item_tags, tag_counts, library.vocabulary.replacing(before, after))


def adopt(library: Library, retagged: Retagged) -> None:
    library.posts.tags, library.posts.variants = retagged.tags, retagged.variants
    library.catalogue.tags, library.item_tags = retagged.entry_tags, retagged.item_tags
    library.tag_counts, library.vocabulary = retagged.tag_counts, retagged.vocabulary


def _distinct(taggings: Taggings, lexicon: Lexicon) -> tuple[Ints, Ints]:
    """In order of owner and tag. Of an owner's spellings of one tag the lowest code stays, as in a fresh load."""
    tag_of = lexicon.tag_of
    if (tag_of[taggings.spelling] < 0).any():
        raise LookupError("a tagging names a spelling that was not put")
    by_code = np.argsort(lexicon.spellings.codes[taggings.spelling])
    owner, spelling = unpacked(packed(*taggings)[by_code])
    _, first = np.unique(packed(owner, tag_of[spelling]), return_index=True)
    return owner[first], spelling[first]


def _with_rows(pool: Pool, owner: Array, values: Array) -> Pool:
    """A copy in which each owner has these values. They are in order of owner."""
    rows, lengths = np.unique(owner, return_counts=True)
    return pool.with_rows(rows, lengths, values)
