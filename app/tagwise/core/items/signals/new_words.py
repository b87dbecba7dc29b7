"""Items that the model does not know, whose first words are like those of the user's latest items."""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import Board
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.newcomers import Newcomers, propose
from tagwise.core.items.word_sets import WordSet, add_word, new_word_set, slot_of
from tagwise.core.library.history import History
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.numeric.arrays import Ints, Longs
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.text.words import ADDRESS

_OWN_ITEMS, _FIRST_WORDS, _FADE = 32, 12, 0.93


class _Texts(NamedTuple):
    of_items: Ragged
    of_posts: Ragged
    first_posts: Longs


@inlined
def _has_words(rows: Ragged, row: int) -> bool:
    """Any but those of an address, which the items of a site tend to share."""
    start, end = bounds_of(rows.spans, row)
    return end > start and (rows.data[start] & 3 != ADDRESS or rows.data[end - 1] & 3 != ADDRESS)


@kernel
def _first_words(texts: _Texts, item: int, own_post: int) -> Ints:
    """Those of the asker's post, else of the item's entry, else of its first public post."""
    rows, row = texts.of_posts, own_post
    if not _has_words(rows, row):
        rows, row = texts.of_items, item
    if not _has_words(rows, row):
        rows, row = texts.of_posts, max(texts.first_posts[item], -1)
    start, end = bounds_of(rows.spans, row)
    return rows.data[start : min(end, start + _FIRST_WORDS)]


@kernel
def _own_words(history: History, item_of: Ints, texts: _Texts) -> WordSet:
    words, fresh, posts = new_word_set(), 1.0, 0
    for item in history.items[:_OWN_ITEMS]:
        own = posts < len(history.posts) and item_of[history.posts[posts]] == item
        for word in _first_words(texts, item, history.posts[posts] if own else -1):
            if word & 3 != ADDRESS:
                add_word(words, word, fresh)
        fresh, posts = fresh * _FADE, posts + own
    return words


@kernel
def _match(board: Board, newcomers: Newcomers, history: History, item_of: Ints, texts: _Texts) -> None:
    own, fits = _own_words(history, item_of, texts), np.zeros(len(newcomers.unlearned), np.float32)
    length = np.sqrt(np.dot(own.weights, own.weights))
    for at, position in enumerate(newcomers.unlearned if length else newcomers.unlearned[:0]):
        shared, size = 0.0, 1e-9
        for word in _first_words(texts, newcomers.items[position], -1):
            if word & 3 != ADDRESS:
                shared, size = shared + own.weights[slot_of(own, word)], size + 1
        fits[at] = min(1, shared / (length * np.sqrt(size)))
    propose(board, board.rows["new_words"], newcomers, newcomers.unlearned, fits, history.user)


def _gather(context: ItemContext, board: Board) -> None:
    if len(context.newcomers.unlearned):
        library = context.library
        texts = _Texts(library.catalogue.words.rows, library.posts.words.rows, library.stream.order)
        _match(board, context.newcomers, context.history, context.posts.item, texts)


LIKE_IN_WORDS = Explanation("words", "Has words like those of your recent items")
SIGNAL = Signal([Column("new_words", 5, 0.4, LIKE_IN_WORDS)], gather=_gather)
