"""Which of a library's texts have vectors, and which vector stands for an item."""

import numpy as np

from tagwise.core.library.corpus import later_posts
from tagwise.core.library.library import Library
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.vectors import ITEM, NONE, POST, TAG, Vectors
from tagwise.core.numeric.arrays import Ints
from tagwise.core.numeric.compiling import fixed_kernel, inlined, kernel
from tagwise.core.text.embeddings import Vector

MAX_POSTS = 100_000
"""The newest public posts with words that are given a vector on loading, and as many private ones."""
MAX_POSTS_A_USER = 20_000
MAX_ITEMS = 100_000
MAX_TAGS = 50_000
MAX_VECTORS = (2 * MAX_POSTS + MAX_ITEMS + MAX_TAGS) * 9 // 8
"""A library that has come to hold more should be loaded again, which lets the oldest go."""
_SAVERS_TRIED = 8


def await_vectors(library: Library, width: int, spread: float) -> Vectors:
    """Have a library's texts wait for an encoder's vectors, in place of any that they had."""
    vectors = library.vectors = Vectors(width, spread)
    posts, vocabulary = library.posts, library.vocabulary
    worded = np.union1d(np.flatnonzero(posts.words.lengths()), np.flatnonzero(posts.titles.pool.lengths()))
    for private in False, True:
        ids = worded[(posts.private[worded] == private) & (posts.user[worded] >= 0)]
        vectors.want(POST, ids[later_posts(posts.user[ids]) < MAX_POSTS_A_USER][-MAX_POSTS:])
    vectors.want(ITEM, np.flatnonzero(library.catalogue.entered)[-MAX_ITEMS:])
    tags = np.flatnonzero(library.lexicon.skeleton)
    unofficial, codes = ~np.isin(tags, list(vocabulary.official)), library.lexicon.tags.codes[tags]
    private_uses = np.where(vocabulary.public[tags] > 0, 0, vocabulary.uses[tags])
    vectors.want(TAG, tags[np.lexsort((codes, -private_uses, -vocabulary.heard[tags], unofficial))[:MAX_TAGS]])
    return vectors


@inlined
def row_in(rows: Ints, id: int) -> int:
    """A subject's row, from one of `Vectors.rows`. It is negative for one with no vector."""
    return rows[np.uint64(id)] if 0 <= id < len(rows) else NONE


@kernel
def rows_in(rows: Ints, ids: Ints) -> Ints:
    found = np.empty(len(ids), np.int32)
    for at, id in enumerate(ids):
        found[at] = row_in(rows, id)
    return found


@fixed_kernel
def _item_rows(items: Ints, of_items: Ints, of_posts: Ints, item_posts: Ragged) -> Ints:
    found = rows_in(of_items, items)
    for at, item in enumerate(items):
        start, end = bounds_of(item_posts.spans, item)
        for position in range(start, min(end, start + _SAVERS_TRIED)):
            if found[at] >= 0:
                break
            found[at] = row_in(of_posts, item_posts.data[position])
    return found


def item_rows(library: Library, items: Ints) -> Ints:
    """The row that anyone may read for each item: its catalogue entry's, else an early public post's."""
    rows = library.vectors.rows
    return _item_rows(items, rows[ITEM], rows[POST], library.item_posts.rows)


@inlined
def post_row(of_posts: Ints, of_items: Ints, post: int, item: int) -> int:
    """A post's own row, else that of its item's catalogue entry."""
    row = row_in(of_posts, post)
    return row if row >= 0 else row_in(of_items, item)


@kernel
def _post_on(history: Ints, items: Ints, item: int) -> int:
    for post in history[::-1]:
        if items[post] == item:
            return post  # type: ignore[no-any-return]
    return -1


def known_rows(library: Library, user: int, item: int) -> list[int]:
    """The rows that a user may read for an item, their own post's first."""
    if item < 0 or not library.vectors.width:
        return []
    own = library.vectors.row(POST, _post_on(library.user_posts[user], library.posts.item, item))
    return [row for row in (own, item_rows(library, np.array([item], np.int32)).item()) if row >= 0]


def known_vector(library: Library, user: int, item: int) -> Vector:
    """What stands for an item in a request that brings no words."""
    return library.vectors.at(next(iter(known_rows(library, user, item)), NONE))
