"""How like a target other items are: by their tags, their savers, their words and their meaning."""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, candidates, enter, entry, lookup, top_rows, used_rows
from tagwise.core.items.word_search import shared_words
from tagwise.core.library.library import Library, PostColumns
from tagwise.core.library.meanings import item_rows, rows_in
from tagwise.core.library.pool import Ragged, bounds_of, row_of
from tagwise.core.library.tally import COUNT
from tagwise.core.library.vectors import ITEM, POST
from tagwise.core.model.served import ServedModel
from tagwise.core.numeric.arrays import Flags, Floats, Ints, Longs, Sparse, span_of, value_of
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best
from tagwise.core.text.embeddings import Vector, cosines, likeliest, signs_of
from tagwise.core.text.words import MAX_WORDS

COLUMNS = "tags", "savers", "words", "meaning"
UNKNOWN_RARITY = 3
_LEADING_TAGS, _LATEST_SAVERS, _POSTS_A_SAVER = 12, 32, 48
_FOUND, _FIRST_WORDS = 300, 16
"""How many items a search by words or by meaning proposes, and how many of each item's words it reads."""
_UNRELATED = 0.15


class Target(NamedTuple):
    item: int
    """-1 for a draft."""
    tags: Board
    """Its unit tag vector."""
    words: Ints
    vector: Vector


@inlined
def _cosine(target: Board, rarity: Floats, counts: Longs, more: Ints) -> float:
    """With the vector of a tally of tags and of one more post's or entry's."""
    product, length = 0.0, 1e-20
    for at in range(len(counts) + len(more)):
        tag, uses = (
            (counts[at] >> 32, counts[at] & COUNT) if at < len(counts) else (np.int64(more[at - len(counts)]), 1)
        )
        weight = uses * value_of(rarity, int(tag), UNKNOWN_RARITY)
        product, length = product + weight * lookup(target, int(tag)).weight, length + weight * weight
    return min(1.0, product / np.sqrt(length))


@kernel
def _compare_own_tags(board: Board, own: Ints, posts: PostColumns, target: Board, rarity: Floats) -> None:
    nothing = np.zeros(0, np.int64)
    for post in own:
        item = entry(board, posts.item[post])
        item.tags = max(item.tags, _cosine(target, rarity, nothing, row_of(posts.tags, post)))


@kernel
def _compare_tags(board: Board, target: Board, rarity: Floats, item_tags: Ragged, entry_tags: Ragged) -> None:
    for row in used_rows(board):
        item = board.keys[row]
        board.rows[row].tags = _cosine(target, rarity, row_of(item_tags, item), row_of(entry_tags, item))


@kernel
def _co_saved(board: Board, on_item: Ints, posts: PostColumns, timelines: Ragged, together: Sparse, item: int) -> None:
    """The share of the item's latest savers who lately saved each other item, and the model's links."""
    savers = on_item[-_LATEST_SAVERS:]
    for saver in savers:
        start, end = bounds_of(timelines.spans, posts.user[saver])
        left = _POSTS_A_SAVER
        while left and end > start:
            end -= 1
            if not posts.private[timelines.data[end]]:
                entry(board, posts.item[timelines.data[end]]).savers += 0.5 / (len(savers) + 2)
                left -= 1
    start, end = span_of(together.indptr, item if len(on_item) else -1)
    for at in range(start, end):
        entry(board, together.keys[at]).savers += 0.5 * together.weights[at] / together.weights[start]


@kernel
def _public_vectors(of_items: Ints, listed: Flags, of_posts: Ints, posts: PostColumns) -> tuple[Ints, Ints]:
    """The row of each entry and public post that has one, and its item."""
    rows, items = np.empty((2, len(of_items) + len(of_posts)), np.int32)
    size = 0
    for item in range(min(len(of_items), len(listed))):
        if of_items[item] >= 0 and listed[item]:
            rows[size], items[size], size = of_items[item], item, size + 1
    for post in range(min(len(of_posts), len(posts.private)) - 1, -1, -1):
        if of_posts[post] >= 0 and not posts.private[post] and posts.user[post] >= 0:
            rows[size], items[size], size = of_posts[post], posts.item[post], size + 1
    return rows[:size], items[:size]


def _nearness(library: Library, rows: Ints, vector: Vector) -> Floats:
    return np.maximum(cosines(library.vectors.embeddings, rows, vector) - _UNRELATED, 0) / (1 - _UNRELATED)  # type: ignore[no-any-return]


def _shared_words(library: Library, target: Target, items: Ints, posts: Ints, depth: int) -> Floats:
    return shared_words(target.words, items, posts, (library.posts.words.rows, library.catalogue.words.rows), depth)


def _first_posts(library: Library, items: Ints) -> Ints:
    return np.maximum(library.stream.order[items], -1).astype(np.int32)


def compare_own(board: Board, library: Library, model: ServedModel, target: Target, own: Ints) -> None:
    """Enter the items of some of the asker's posts, each as that post describes it."""
    items, vectors = library.posts.item[own], library.vectors
    _compare_own_tags(board, own, library.columns, target.tags, model.tags.rarity)
    np.maximum.at(board.rows["words"], board.slot[items], _shared_words(library, target, items, own, MAX_WORDS))
    if len(target.vector):
        rows = rows_in(vectors.rows[POST], own)
        rows[rows < 0] = item_rows(library, items[rows < 0])
        np.maximum.at(board.rows["meaning"], board.slot[items], _nearness(library, rows, target.vector))


def search_texts(board: Board, library: Library, target: Target) -> None:
    """Enter the items whose first words are most like the target's, among the newest, and the nearest in meaning."""
    newest, vectors = library.stream.items[::-1].copy(), library.vectors
    shares = _shared_words(library, target, newest, _first_posts(library, newest), _FIRST_WORDS)
    enter(board, newest[best(np.where(shares > 0, shares, -1), np.arange(len(newest), dtype=np.int32), _FOUND)])
    if len(target.vector):
        rows, items = _public_vectors(vectors.rows[ITEM], library.catalogue.listed, vectors.rows[POST], library.columns)
        enter(board, items[likeliest(vectors.embeddings, rows, signs_of(target.vector), _FOUND)])


def compare_public(board: Board, library: Library, model: ServedModel, target: Target) -> None:
    """Enter the items that share savers or leading tags with the target, and compare all that have been entered."""
    by_tag, codes = model.items_by_tag, library.lexicon.tags.codes
    _co_saved(
        board, library.item_posts[target.item], library.columns, library.user_posts.rows, model.together, target.item
    )
    for tag in target.tags.keys[top_rows(target.tags.keys, target.tags.rows["weight"], codes, _LEADING_TAGS)].tolist():
        if tag < len(by_tag.indptr) - 1:
            enter(board, by_tag.keys[by_tag.indptr[tag] : by_tag.indptr[tag + 1]])
    _compare_tags(board, target.tags, model.tags.rarity, library.item_tags.rows, library.catalogue.tags.rows)
    items = candidates(board)
    records = board.rows[FIRST_ROW : FIRST_ROW + len(items)]
    # A word weighs by how few of the texts have it, and the model may name items that only private posts still hold.
    public = library.are_public(items)
    texts = items[public]
    records["words"][public] = _shared_words(library, target, texts, _first_posts(library, texts), MAX_WORDS)
    if len(target.vector):
        records["meaning"] = _nearness(library, item_rows(library, items), target.vector)
