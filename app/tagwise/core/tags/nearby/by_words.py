"""Which of a request's words each of the user's posts has, and the posts that are worded most like it."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.numeric.arrays import Floats, Ints, Longs, position_of, value_of
from tagwise.core.numeric.bits import lowest_bit
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.candidates import SAMPLE, candidates_of, sample_of
from tagwise.core.tags.word_table import WORDS, WordTable
from tagwise.core.text.words import TEXT

NEAREST = 24
MOST_STEMS = 64
"""The stems that a post shares with the request are the bits of one integer."""
_CELLS = 4096
_UNKNOWN_RARITY = 6


class Stems(NamedTuple):
    """Some distinct stems, numbered, and an open hash table of their numbers plus one."""

    codes: Ints
    cells: Ints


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
def _cell_of(stems: Stems, code: int) -> int:
    cell = code & (_CELLS - 1)
    while stems.cells[np.uint64(cell)] and stems.codes[np.uint64(stems.cells[np.uint64(cell)] - 1)] != code:
        cell = (cell + 1) & (_CELLS - 1)
    return cell


@inlined
def number_of(stems: Stems, word: int) -> int:
    """The number of a word's stem, or -1."""
    return np.int64(stems.cells[np.uint64(_cell_of(stems, word >> 2))]) - 1  # type: ignore[return-value]


@kernel
def _numbered(words: Ints) -> Stems:
    stems, size = Stems(np.empty(len(words), np.int32), np.zeros(_CELLS, np.int16)), 0
    for word in words:
        cell = _cell_of(stems, word >> 2)
        if not stems.cells[cell]:
            stems.codes[size], stems.cells[cell], size = word >> 2, size + 1, size + 1
    return Stems(stems.codes[:size], stems.cells)


@inlined
def _match(stems: Stems, words: Ragged, row: int, skipped: int, first: int) -> tuple[int, int, int]:
    """Bits for the 64 stems from `first` on that a row has, its length, and the places that it fills."""
    start, end = bounds_of(words.spans, row)
    shared = length = places = 0
    for position in range(start, end):
        word = words.data[np.uint64(position)]
        if not skipped >> (word & 3) & 1:
            length, places = length + 1, places | 1 << (word & 3)
            number = number_of(stems, word) - first
            if 0 <= number < MOST_STEMS:
                shared |= 1 << number
    return shared, length, places


@kernel
def match_posts(stems: Stems, posts: Ints, documents: Documents, first: int) -> tuple[Longs, Ints]:
    """The stems that each post shares, and its length. Its item's words fill the places that it left empty."""
    shared, lengths = np.empty(len(posts), np.int64), np.empty(len(posts), np.int32)
    for at, post in enumerate(posts):
        in_post, post_length, places = _match(stems, documents.of_posts, post, 0, first)
        in_item, item_length, _ = _match(stems, documents.of_items, documents.item[post], places, first)
        shared[at], lengths[at] = in_post | in_item, post_length + item_length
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
    stems = _numbered(words)
    holders = np.empty(len(stems.codes), np.int32)
    for first in range(0, len(holders), MOST_STEMS):
        part = holders[first : first + MOST_STEMS]
        counts = _holders(match_posts(stems, sample, documents, first)[0], len(part))
        for number in range(len(part)):
            part[number] = counts[number]
    kept, merits, size = np.empty_like(words), np.full(len(holders), -1, np.float32), 0
    for word in words:
        number = number_of(stems, word)
        if word & 3 != TEXT or holders[number] < max(4, 0.6 * len(sample)):
            kept[size], size = word, size + 1
            merits[number] = max(merits[number], 0) + (1 / (2 + holders[number]) if word & 3 == TEXT else 100)
    chosen = best(merits, np.arange(len(merits), dtype=np.int32), MOST_STEMS)
    for at, number in enumerate(chosen):
        chosen[at] = stems.codes[number] << 2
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


@kernel
def _overlap(words: Ints, posts: Ints, own: int, documents: Documents, table: WordTable) -> Overlap:
    kept, stems = _telling(words, posts[:SAMPLE], documents)
    shared, lengths = match_posts(stems, posts, documents, 0)
    shares, likeness = _shares(kept, stems, shared, table), np.full(own, -1, np.float32)
    for at in range(own):
        if shared[at]:
            likeness[at] = weight_of(shared[at], shares) * brevity(lengths[at], len(words))
    top = best(likeness, np.arange(own, dtype=np.int32), NEAREST)
    nearest, nearness = np.empty_like(top), np.empty(len(top), np.float32)
    for rank, at in enumerate(top):
        nearest[rank], nearness[rank] = posts[at], likeness[at]
    return Overlap(kept, stems, shares, posts, shared, nearest, nearness)


def documents_of(context: TagContext) -> Documents:
    library = context.library
    return Documents(library.posts.words.rows, library.catalogue.words.rows, context.posts.item)


def overlap_of(context: TagContext) -> Overlap:
    own = context.once(candidates_of).own
    posts = own if len(own) >= SAMPLE else context.once(sample_of)
    return _overlap(context.case.words, posts, len(own), documents_of(context), context.model[WORDS])
