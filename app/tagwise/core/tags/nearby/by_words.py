"""Which of a request's words each of the user's posts has, and the posts that are worded most like it."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows, items_of
from tagwise.core.numeric.arrays import Array, Floats, Ints, Longs, position_of, value_of
from tagwise.core.numeric.bits import lowest_bit
from tagwise.core.numeric.compiling import fixed_kernel, inlined, kernel
from tagwise.core.numeric.selection import best
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.candidates import SAMPLE, candidates_of, sample_of
from tagwise.core.tags.word_table import WORDS, WordTable
from tagwise.core.text.spelling import page_letters
from tagwise.core.text.words import FAMILY, TEXT

NEAREST = 24
POSTS_BESIDE_MEANING = 2048
"""Older posts are found as well by their vectors, and far sooner."""
MOST_STEMS = 64
"""The stems that a post shares with the request are the bits of one integer."""
_UNKNOWN_RARITY = 6


class Stems(NamedTuple):
    """Up to 64 distinct stems, numbered."""

    codes: Ints
    tables: Array
    """For each third of a code, and each value that it can have: a bit for each stem with that value."""


class Documents(NamedTuple):
    of_posts: Ragged
    of_items: Ragged
    item: Ints


class Overlap(NamedTuple):
    words: Ints
    """The request's words, less those of its text that most posts have too, such as a menu's."""
    stems: Stems
    shares: Floats
    """Each stem's share of the request's weight."""
    posts: Ints
    """The user's own, latest first, and then any others of the sample."""
    shared: Longs
    """For each post, a bit for each stem that it has."""
    nearest: Ints
    likeness: Floats
    """The user's posts that are most alike, best first, and how much so."""


@inlined
def bits_of(stems: Stems, word: int) -> int:
    """The bit of a word's stem, or 0. Three look-ups with no branch are quicker than one in a hash table."""
    code = np.uint32(word) >> np.uint32(2)
    low, middle, high = code & np.uint32(1023), code >> np.uint32(10) & np.uint32(1023), code >> np.uint32(20)
    return stems.tables[0, low] & stems.tables[1, middle] & stems.tables[2, high]  # type: ignore[no-any-return]


@inlined
def number_of(stems: Stems, word: int) -> int:
    """The number of a word's stem, or -1."""
    bits = bits_of(stems, word)
    return lowest_bit(bits) if bits else -1


@kernel
def _numbered(codes: Ints) -> Stems:
    tables = np.zeros((3, 1024), np.int64)
    for number, code in enumerate(codes):
        for part in range(3):
            tables[part, code >> 10 * part & 1023] |= 1 << number
    return Stems(codes, tables)


@kernel
def match_posts(stems: Stems, posts: Ints, documents: Documents) -> tuple[Longs, Ints]:
    """The stems that each post shares, and its length. Its item's words fill the places that it left empty."""
    expect_rows(documents.of_posts, posts)
    expect_rows(documents.of_items, items_of(documents.item, posts))
    shared, lengths = np.empty(len(posts), np.int64), np.empty(len(posts), np.int32)
    (post_spans, post_words), (item_spans, item_words) = documents.of_posts, documents.of_items
    for at, post in enumerate(posts):
        start, end = bounds_of(post_spans, post)
        bits = places = 0
        for position in range(start, end):
            word = post_words[np.uint64(position)]
            bits, places = bits | bits_of(stems, word), places | 1 << (word & 3)
        length = end - start
        start, end = bounds_of(item_spans, documents.item[np.uint64(post)])
        for position in range(start, end):
            word = item_words[np.uint64(position)]
            counts = ~places >> (word & 3) & 1
            bits, length = bits | bits_of(stems, word) & -counts, length + counts
        shared[at], lengths[at] = bits, length
    return shared, lengths


@kernel
def _holders(shared: Longs, size: int) -> Ints:
    holders = np.zeros(size, np.int32)
    for number in range(size):
        count = 0
        for at in range(len(shared)):
            count += shared[at] >> number & 1
        holders[number] = count
    return holders


@kernel
def _telling(words: Ints, sample: Ints, documents: Documents) -> tuple[Ints, Stems]:
    """The words that are not boilerplate, and the 64 of their stems that tell most by the sample."""
    codes, numbers, size = np.empty_like(words), np.empty_like(words), 0
    for at, word in enumerate(words):
        codes[size], numbers[at] = word >> 2, 0
        while codes[numbers[at]] != word >> 2:
            numbers[at] += 1
        size += numbers[at] == size
    holders, has_text = np.zeros(size, np.int32), False
    for word in words:
        has_text |= word & 3 == TEXT
    for first in range(0, size if has_text else 0, MOST_STEMS):
        stems = _numbered(codes[first : min(first + MOST_STEMS, size)])
        for number, count in enumerate(_holders(match_posts(stems, sample, documents)[0], len(stems.codes))):
            holders[first + number] = count
    kept, merits, size = np.empty_like(words), np.full(size, -1, np.float32), 0
    for at, word in enumerate(words):
        number = numbers[at]
        if word & 3 != TEXT or holders[number] < max(4, 0.6 * len(sample)):
            kept[size], size = word, size + 1
            merits[number] = max(merits[number], 0) + (1 / (2 + holders[number]) if word & 3 == TEXT else 100)
    chosen = best(merits, np.arange(len(merits), dtype=np.int32), MOST_STEMS)
    for at, number in enumerate(chosen):
        chosen[at] = codes[number]
    return kept[:size], _numbered(chosen)


@kernel
def _shares(words: Ints, stems: Stems, shared: Longs, table: WordTable) -> Floats:
    """A stem weighs its rarity on the site times its squared IDF among these posts, and half of that in the text.

    One that no post has counts a fifth of the whole.
    """
    shares, holders, total = np.zeros(len(stems.codes), np.float32), _holders(shared, len(stems.codes)), 1e-9
    for word in words:
        number = number_of(stems, word)
        if number >= 0:
            shares[number] = max(shares[number], 1 if word & 3 == TEXT else 2)
    for number, code in enumerate(stems.codes):
        shares[number] *= value_of(table.rarity, position_of(table.words, code), _UNKNOWN_RARITY)
        shares[number] *= np.log((len(shared) + 2) / (holders[number] + 1)) ** 2
        total += shares[number] * (1 if holders[number] else 0.2)
    for number in range(len(shares)):
        shares[number] /= total
    return shares


@inlined
def weight_of(shared: int, shares: Floats) -> float:
    total = 0.0
    while shared:
        total += shares[np.uint64(lowest_bit(shared))]
        shared &= shared - 1
    return total


@inlined
def brevity(length: int, wanted: int) -> float:
    """What a post's overlap is multiplied by, since a long one shares words by chance."""
    return np.sqrt(wanted / max(length, wanted / 2, 1))  # type: ignore[no-any-return]


@fixed_kernel
def _overlap(words: Ints, posts: Ints, own: int, documents: Documents, table: WordTable) -> tuple[Array, ...]:
    kept, stems = _telling(words, posts[:SAMPLE], documents)
    shared, lengths = match_posts(stems, posts, documents)
    shares, likeness = _shares(kept, stems, shared, table), np.full(own, -1, np.float32)
    for at in range(own):
        if shared[at]:
            likeness[at] = weight_of(shared[at], shares) * brevity(lengths[at], len(words))
    top = best(likeness, np.arange(own, dtype=np.int32), NEAREST)
    nearest, nearness = np.empty_like(top), np.empty(len(top), np.float32)
    for rank, at in enumerate(top):
        nearest[rank], nearness[rank] = posts[at], likeness[at]
    return kept, stems.codes, stems.tables, shares, shared, nearest, nearness  # A named tuple is slow to return.


@inlined
def _has(words: Ragged, row: int, wanted: int) -> bool:
    start, end = bounds_of(words.spans, row)
    found = False
    for position in range(start, end):
        found |= words.data[np.uint64(position)] >> FAMILY == wanted >> FAMILY
    return found


@inlined
def post_has(documents: Documents, post: int, word: int) -> bool:
    """Whether a post or its item has a word of this one's family."""
    return _has(documents.of_posts, post, word) | _has(documents.of_items, documents.item[post], word)


def documents_of(context: TagContext) -> Documents:
    library = context.library
    return Documents(library.posts.words.rows, library.catalogue.words.rows, context.posts.item)


def letters_of_page(context: TagContext) -> Ints:
    return page_letters(*context.case.page)


def overlap_of(context: TagContext) -> Overlap:
    own = context.once(candidates_of).own[: POSTS_BESIDE_MEANING if len(context.case.vector) else None]
    posts = own if len(own) >= SAMPLE else context.once(sample_of)
    found = _overlap(context.case.words, posts, len(own), documents_of(context), context.model[WORDS])
    return Overlap(found[0], Stems(found[1], found[2]), found[3], posts, *found[4:])
