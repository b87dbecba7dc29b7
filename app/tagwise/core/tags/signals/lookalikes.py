"""What the user wrote on items that the crowd tags like this one, and which of the crowd's tags they took up."""

import numpy as np

from tagwise.core.blend.board import Board, common, entry, row_of_key, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of, holds
from tagwise.core.library.prefetching import expect_rows, expect_weights, items_of
from tagwise.core.numeric.arrays import Floats, Ints, Sparse, span_of, value_of
from tagwise.core.numeric.compiling import fixed_kernel, kernel
from tagwise.core.tags.context import TagContext

LATEST_POSTS = 200
_LEAST_COSINE = 0.05


@kernel
def _focus_vector(board: Board, focus: Floats, rarity: Floats) -> tuple[Floats, float]:
    """The post's tag vector by row of the board, and its length."""
    vector, squares = np.zeros(board.keys[0], np.float32), 0.0
    for row in used_rows(board):
        vector[row] = focus[row] * value_of(rarity, board.keys[row], 1)
        squares += vector[row] ** 2
    return vector, np.sqrt(squares)


@kernel
def _compare(board: Board, posts: PostColumns, latest: Ints, profiles: Sparse, vector: Floats) -> Floats:
    """The product of the vector with each post's item profile. On the way, it counts each candidate's `exposure`, on
    the user's items, and its `uptake`: how often the user then wrote it too."""
    (spans, tags), products = posts.tags, np.zeros(len(latest), np.float32)
    expect_rows(posts.tags, latest)
    expect_weights(profiles, items_of(posts.item, latest))
    offered = taken = 0.0
    for at, post in enumerate(latest):
        first, last = span_of(profiles.indptr, posts.item[post])
        start, end = bounds_of(spans, post)
        for position in range(first, last):
            row = row_of_key(board, profiles.keys[position])
            if row:
                weight, took = profiles.weights[position], holds(tags, start, end, profiles.keys[position])
                products[at] += vector[row] * weight
                board.rows[row].exposure += weight
                board.rows[row].uptake += weight * took
                if last - first > end - start + 1:  # Otherwise the profile may be the user's own tags.
                    offered, taken = offered + weight**2, taken + weight**2 * took
    for row in used_rows(board):
        board.rows[row].uptake /= board.rows[row].exposure + 0.3
    common(board).conformity = taken / (offered + 0.5)
    return products


@kernel
def _vote(board: Board, post_tags: Ragged, latest: Ints, cosines: Floats) -> None:
    """Each post votes for its tags with its cosine squared, to the sixth power, and squared over its rank."""
    spans, tags = post_tags
    broad = sharp = lately = nearest = 0.0
    for rank in range(len(latest)):
        cosine = cosines[-1 - rank]
        if cosine > _LEAST_COSINE:
            square, fresh = cosine**2, cosine**2 / (1 + rank)
            broad, sharp, lately, nearest = broad + square, sharp + square**3, lately + fresh, max(nearest, cosine)
            start, end = bounds_of(spans, latest[-1 - rank])
            for position in range(start, end):
                tag = entry(board, tags[position])
                tag.alike_broad += square
                tag.alike_sharp += square**3
                tag.alike_lately += fresh
                tag.alike_best = max(tag.alike_best, cosine)
    for row in used_rows(board):
        tag = board.rows[row]
        tag.alike_broad /= broad + 0.2
        tag.alike_sharp /= sharp + 0.01
        tag.alike_lately /= lately + 0.02
    common(board).nearest_post, common(board).nearness_lately = nearest, lately


@fixed_kernel
def _find(board: Board, focus: Floats, posts: PostColumns, latest: Ints, profiles: Sparse, rarity: Floats) -> None:
    vector, length = _focus_vector(board, focus, rarity)
    if length > 0:
        _vote(board, posts.tags, latest, _compare(board, posts, latest, profiles, vector / np.float32(length)))


def _gather(context: TagContext, board: Board, focus: Floats) -> None:
    model = context.model
    _find(board, focus, context.posts, context.history[-LATEST_POSTS:], model.profiles, model.tags.rarity)


ON_SIMILAR_ITEMS = Explanation("similar_posts", "You used it on similar items")
SIGNAL = Signal(
    [
        Column("alike_broad", 30, 0.4, ON_SIMILAR_ITEMS),
        Column("alike_sharp", 20, 0.4, ON_SIMILAR_ITEMS),
        Column("alike_lately", 20, 0.3, ON_SIMILAR_ITEMS),
        Column("alike_best", 3, 0.02, ON_SIMILAR_ITEMS),
        Column("exposure", 3),
        Column("uptake", 5, rising=True),
        Column("nearest_post", 3),
        Column("nearness_lately", 20),
        Column("conformity", 5),
    ],
    gather=_gather,
    needs=["focus"],
)
