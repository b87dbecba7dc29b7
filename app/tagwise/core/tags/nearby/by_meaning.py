"""The posts whose vectors are nearest a request's, once what all posts have in common is taken away."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.floods import unflooded, within_allowance
from tagwise.core.library.library import PostColumns
from tagwise.core.library.meanings import post_row
from tagwise.core.library.prefetching import items_of
from tagwise.core.library.vectors import ITEM, POST
from tagwise.core.numeric.arrays import Array, Floats, Ints, Longs
from tagwise.core.numeric.compiling import fixed_kernel, inlined, kernel
from tagwise.core.numeric.selection import best
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.candidates import POSTS_AN_ACCOUNT, candidates_of, sample_of
from tagwise.core.text.embeddings import Embeddings, likeliest, signs_of, standardised

NEAREST = 24
DOUBT = 0.02
"""The weight of a vote for no tag at all, which outweighs neighbours that are not near."""
_PREFILTERED = 80
_PRIOR_POSTS = 8
"""The mean of a few posts is their subject, not what all posts share, so it is drawn towards zero by so many more."""


class Space(NamedTuple):
    embeddings: Embeddings
    of_posts: Ints
    of_items: Ints
    centre: Floats
    query: Floats
    """The request's vector less the centre, with a length of one."""
    signs: Longs


class Nearest(NamedTuple):
    posts: Ints
    cosines: Floats
    """Standardised, above zero and falling."""


@kernel
def rows_of(posts: Ints, item: Ints, of_posts: Ints, of_items: Ints) -> Ints:
    rows = np.empty(len(posts), np.int32)
    for at, post in enumerate(posts):
        rows[at] = post_row(of_posts, of_items, post, item[np.uint64(post)])
    return rows


@inlined
def add_row(total: Floats, values: Array, row: int) -> None:
    for at in range(len(total)):
        total[np.uint64(at)] += values[np.uint64(row), np.uint64(at)]


@inlined
def centre_into(into: Floats, vector: Array, centre: Floats) -> None:
    """Write a vector less the centre, with a length of one."""
    squares = np.float32(1e-6)
    for at in range(len(centre)):
        into[np.uint64(at)] = np.float32(vector[np.uint64(at)]) - centre[np.uint64(at)]
        squares += into[np.uint64(at)] * into[np.uint64(at)]
    scale = np.float32(1 / np.sqrt(squares))
    for at in range(len(centre)):
        into[np.uint64(at)] *= scale


@inlined
def cosine_to(space: Space, vector: Array, count: int) -> float:
    """The request's standardised cosine to the mean of `count` vectors with this sum."""
    product, squares = np.float32(0), np.float32(1e-6)
    for at in range(len(space.centre)):
        centred = np.float32(vector[np.uint64(at)]) - np.float32(count) * space.centre[np.uint64(at)]
        product += centred * space.query[np.uint64(at)]
        squares += centred * centred
    return standardised(product / np.sqrt(squares), space.embeddings.stretch)


@kernel
def _centred(values: Array, rows: Ints, vector: Array) -> tuple[Floats, Floats]:
    centre, query, count = np.zeros(len(vector), np.float32), np.empty(len(vector), np.float32), _PRIOR_POSTS
    for row in rows:
        if row >= 0:
            add_row(centre, values, row)
            count += 1
    for at in range(len(centre)):
        centre[at] /= count
    centre_into(query, vector, centre)
    return centre, query


def space_of(context: TagContext) -> Space:
    vectors, vector = context.library.vectors, context.case.vector
    of_posts, of_items = vectors.rows[POST], vectors.rows[ITEM]
    rows = rows_of(context.once(sample_of), context.posts.item, of_posts, of_items)
    centre, query = _centred(vectors.embeddings.values, rows, vector)
    return Space(vectors.embeddings, of_posts, of_items, centre, query, signs_of(vector))


@fixed_kernel
def _likely(space: Space, item: Ints, among: Ints, n: int) -> Ints:
    """The n posts that their signs put nearest, in the same order."""
    likely = likeliest(space.embeddings, rows_of(among, item, space.of_posts, space.of_items), space.signs, n, False)
    return items_of(among, likely)


@fixed_kernel
def _nearest(space: Space, posts: PostColumns, among: Ints, an_account: int) -> tuple[Ints, Floats]:
    likely = _likely(space, posts.item, among, _PREFILTERED)
    cosines = np.empty(len(likely), np.float32)
    for at, row in enumerate(rows_of(likely, posts.item, space.of_posts, space.of_items)):
        cosines[at] = cosine_to(space, space.embeddings.values[row], 1)
    found, size = Nearest(np.empty(NEAREST, np.int32), np.empty(NEAREST, np.float32)), 0
    for at in best(cosines, np.arange(len(likely), dtype=np.int32), len(likely)):
        post, earlier = likely[at], 0
        for other in found.posts[:size]:
            earlier += posts.user[other] == posts.user[post]
        if earlier < an_account and size < NEAREST:
            found.posts[size], found.cosines[size], size = post, cosines[at], size + 1
    return found.posts[:size], found.cosines[:size]


_NONE = Nearest(np.zeros(0, np.int32), np.zeros(0, np.float32))


def _among(context: TagContext, posts: Ints, an_account: int) -> Nearest:
    if not (len(context.case.vector) and len(posts)):
        return _NONE
    return Nearest(*_nearest(context.once(space_of), context.posts, posts, an_account))


def nearest_own(context: TagContext) -> Nearest:
    return _among(context, context.once(candidates_of).own, NEAREST)


def nearest_public(context: TagContext) -> Nearest:
    """Limiting an account to a few neighbours is not enough, since its floods could be near every request."""
    library, posts = context.library, context.once(candidates_of).public
    if not (len(context.case.vector) and len(posts)):
        return _NONE
    posts = within_allowance(library, posts)
    # Looking for floods in all of them takes longer than the search, and is needed only where they crowd the top.
    heard = unflooded(library, _likely(context.once(space_of), context.posts.item, posts, 2 * _PREFILTERED))
    return _among(context, heard if len(heard) >= _PREFILTERED else unflooded(library, posts), POSTS_AN_ACCOUNT)
