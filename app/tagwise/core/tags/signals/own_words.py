"""What the user wrote on posts worded like this one. It needs no model and no other user."""

import numpy as np

from tagwise.core.blend.board import Board, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows, taken
from tagwise.core.numeric.arrays import Ints, position_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.numeric.selection import best
from tagwise.core.tags.cases import TagScene
from tagwise.core.tags.wordtable import WordTable
from tagwise.core.text.words import TEXT

LEAST_POSTS, MOST_POSTS = 128, 8192
"""How far back to look: the less the crowd has to say, the further."""
_NEAREST = 24
_BITS = 64
_TABLE = 1024


@kernel
def _worded_alike(
    board: Board,
    posts: PostColumns,
    history: Ints,
    words: Ints,
    own: Ragged,
    of_items: Ragged,
    table: WordTable,
    column: int,
) -> None:
    slot, keys, values = board
    # Each of the first distinct words gets a bit, found again through a small open hash table.
    stems, bits = np.full(_TABLE, -1, np.int32), np.zeros(_TABLE, np.int32)
    weights, holders = np.zeros(_BITS, np.float32), np.zeros(_BITS, np.float32)
    size = 0
    for word in words:
        cell = (word >> 2) % _TABLE
        while stems[cell] >= 0 and stems[cell] != word >> 2:
            cell = (cell + 1) % _TABLE
        if stems[cell] < 0 and size < _BITS:
            known = position_of(table.words, word >> 2)
            stems[cell], bits[cell] = word >> 2, size
            weights[size] = (table.rarity[known] if known >= 0 else 6) * (1 if word & 3 == TEXT else 2)
            size += 1
    expect_rows(own, history)
    expect_rows(of_items, taken(posts.item, history))
    shared, lengths = np.zeros(len(history), np.int64), np.zeros(len(history), np.float32)
    for at, post in enumerate(history):
        places = 0
        for source in range(2):
            spans, data = of_items if source else own
            start, end = bounds_of(spans, posts.item[post] if source else post)
            filled = places
            for position in range(start, end):
                word = data[position]
                if not filled >> (word & 3) & 1:
                    places |= 1 << (word & 3)
                    lengths[at] += 1
                    cell = (word >> 2) & (_TABLE - 1)
                    while stems[cell] >= 0 and stems[cell] != word >> 2:
                        cell = (cell + 1) & (_TABLE - 1)
                    if stems[cell] >= 0 and not shared[at] >> bits[cell] & 1:
                        shared[at] |= 1 << bits[cell]
                        holders[bits[cell]] += 1
    total = 1e-9
    for bit in range(size):
        weights[bit] *= np.log((len(history) + 2) / (holders[bit] + 1)) ** 2
        total += weights[bit] * (1 if holders[bit] else 0.2)
    likeness = np.full(len(history), -1, np.float32)
    for at in range(len(history)):
        if shared[at]:
            overlap = np.float32(0)
            for bit in range(size):
                overlap += weights[bit] * np.float32(shared[at] >> bit & 1)
            likeness[at] = overlap / total * np.sqrt(len(words) / max(lengths[at], len(words) / 2))
    squares = 0.0
    for at in best(likeness, history, _NEAREST):
        start, end = bounds_of(posts.tags.spans, history[at])
        squares += likeness[at] ** 2
        for position in range(start, end):
            row = row_for(slot, keys, posts.tags.data[position])
            values[row, column] += likeness[at] ** 2
            values[row, column + 1] = max(values[row, column + 1], likeness[at])
    for row in range(1, keys[0]):
        values[row, column] /= squares + 0.05


def _gather(scene: TagScene, board: Board, column: int) -> None:
    library, history = scene.library, scene.history
    if len(scene.case.words) and len(history):
        depth = max(LEAST_POSTS, MOST_POSTS * len(history) // (len(history) + library.public_posts // 2))
        rows = library.posts.words.rows, library.catalogue.words.rows
        _worded_alike(board, scene.posts, history[-depth:], scene.case.words, *rows, scene.model.words, column)


own_words = Gathering(
    _gather, [Column("worded_share", 20, 1.0, "own_words"), Column("worded_best", 10, 0.1, "own_words")]
)
