"""What the user wrote on posts worded like this one. It needs no model and no other user."""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import Board, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of, row_of
from tagwise.core.numeric.arrays import Floats, Ints, Longs, position_of, value_of
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.word_table import WORDS, WordTable
from tagwise.core.text.words import TEXT

LEAST_POSTS, MOST_POSTS = 128, 8192
"""How far back to look: the less the crowd has to say, the further."""
_NEAREST = 24
_MOST_STEMS = 64
"""The stems that a post shares with the request are the bits of one integer."""
_CELLS = 1024
_UNKNOWN_RARITY = 6


class _Stems(NamedTuple):
    """The request's first distinct stems, numbered, in an open hash table."""

    cells: Ints
    numbers: Ints
    """For each cell, its stem's number, or -1."""
    weights: Floats
    """By number."""


@inlined
def _cell_of(stems: _Stems, stem: int) -> int:
    cell = stem & (_CELLS - 1)
    while stems.numbers[cell] >= 0 and stems.cells[cell] != stem:
        cell = (cell + 1) & (_CELLS - 1)
    return cell


@kernel
def _number_stems(words: Ints, table: WordTable) -> _Stems:
    """Each weighs its rarity on the site, and half of that in the text."""
    stems = _Stems(np.zeros(_CELLS, np.int32), np.full(_CELLS, -1, np.int32), np.zeros(_MOST_STEMS, np.float32))
    size = 0
    for word in words:
        cell = _cell_of(stems, word >> 2)
        if stems.numbers[cell] < 0 and size < _MOST_STEMS:
            known = position_of(table.words, word >> 2)
            stems.cells[cell], stems.numbers[cell] = word >> 2, size
            stems.weights[size] = value_of(table.rarity, known, _UNKNOWN_RARITY) * (1 if word & 3 == TEXT else 2)
            size += 1
    return _Stems(stems.cells, stems.numbers, stems.weights[:size])


@inlined
def _match(stems: _Stems, words: Ragged, row: int, skipped: int) -> tuple[int, int, int]:
    """The stems that a row of words shares, how many words it has, and their places. Sets are bits."""
    shared = length = places = 0
    start, end = bounds_of(words.spans, row)
    for position in range(start, end):
        word = words.data[position]
        if not skipped >> (word & 3) & 1:
            number = stems.numbers[_cell_of(stems, word >> 2)]
            shared |= 1 << number if number >= 0 else 0
            length, places = length + 1, places | 1 << (word & 3)
    return shared, length, places


@kernel
def _match_posts(stems: _Stems, latest: Ints, item_of: Ints, own: Ragged, of_items: Ragged) -> tuple[Longs, Ints]:
    """The stems that each post shares, and its length. Its item's words fill the places that it left empty."""
    shared, lengths = np.empty(len(latest), np.int64), np.empty(len(latest), np.int32)
    for at, post in enumerate(latest):
        in_post, post_length, places = _match(stems, own, post, 0)
        in_item, item_length, _ = _match(stems, of_items, item_of[post], places)
        shared[at], lengths[at] = in_post | in_item, post_length + item_length
    return shared, lengths


@kernel
def _weights_in_library(weights: Floats, shared: Longs) -> Floats:
    """The stems' weights times their squared IDF among these posts, as shares. A stem that none has counts a fifth."""
    shares, total = np.empty_like(weights), 1e-9
    for number in range(len(weights)):
        holders = 0
        for stems in shared:
            holders += stems >> number & 1
        shares[number] = weights[number] * np.log((len(shared) + 2) / (holders + 1)) ** 2
        total += shares[number] * (1 if holders else 0.2)
    return shares / np.float32(total)


@kernel
def _likeness(shared: Longs, lengths: Ints, shares: Floats, length: int) -> Floats:
    """The share of the request's weight that each post holds, less for a longer post. -1 where it holds none."""
    likeness = np.full(len(shared), -1, np.float32)
    for at, stems in enumerate(shared):
        if stems:
            overlap = np.float32(0)
            for number in range(len(shares)):
                overlap += shares[number] * np.float32(stems >> number & 1)
            likeness[at] = overlap * np.sqrt(length / max(lengths[at], length / 2))
    return likeness


@kernel
def _vote(board: Board, post_tags: Ragged, latest: Ints, likeness: Floats) -> None:
    """The nearest posts vote for their tags with their likeness squared."""
    squares = 0.05
    for at in best(likeness, latest, _NEAREST):
        squares += likeness[at] ** 2
        for key in row_of(post_tags, latest[at]):
            tag = entry(board, key)
            tag.worded_share += likeness[at] ** 2
            tag.worded_best = max(tag.worded_best, likeness[at])
    for row in used_rows(board):
        board.rows[row].worded_share /= squares


@kernel
def _find(
    board: Board, posts: PostColumns, latest: Ints, words: Ints, own: Ragged, of_items: Ragged, table: WordTable
) -> None:
    stems = _number_stems(words, table)
    shared, lengths = _match_posts(stems, latest, posts.item, own, of_items)
    _vote(board, posts.tags, latest, _likeness(shared, lengths, _weights_in_library(stems.weights, shared), len(words)))


def _gather(context: TagContext, board: Board) -> None:
    library, history, words = context.library, context.history, context.case.words
    if len(words) and len(history):
        depth = max(LEAST_POSTS, MOST_POSTS * len(history) // (len(history) + library.public_posts // 2))
        rows = library.posts.words.rows, library.catalogue.words.rows
        _find(board, context.posts, history[-depth:], words, *rows, context.model[WORDS])


WORDED_ALIKE = Explanation("own_words", "You used it on posts with similar words")
SIGNAL = Signal(
    [Column("worded_share", 20, 1.0, WORDED_ALIKE), Column("worded_best", 10, 0.1, WORDED_ALIKE)], gather=_gather
)
