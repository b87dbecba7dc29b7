"""A linear probe: ridge regression from meaning and words to tags, fitted to the request's neighbours on the spot.

Unlike a vote, it counts ten posts that repeat each other little more than one, and lets each part of a request find
the posts that share that part.
"""

import numpy as np

from tagwise.core.blend.board import Board, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import row_of
from tagwise.core.numeric.arrays import Array, Floats, Ints
from tagwise.core.numeric.compiling import fixed_kernel, kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby import by_meaning, by_words
from tagwise.core.tags.nearby.by_meaning import Space
from tagwise.core.tags.nearby.by_words import Documents, Overlap, brevity, weight_of
from tagwise.core.tags.nearby.candidates import cite
from tagwise.core.text.embeddings import standardised

PENALTY = 1.0


@kernel
def _distinct(posts: Ints) -> Ints:
    size = 0
    for post in posts:
        repeated = False
        for earlier in posts[:size]:
            repeated |= earlier == post
        if not repeated:
            posts[size], size = post, size + 1
    return posts[:size]


@fixed_kernel
def _by_words(posts: Ints, overlap: Overlap, documents: Documents, length: int) -> Floats:
    """The lower triangle of the posts' kernel, with the request's row last. Only the request's words are compared."""
    shared, lengths = by_words.match_posts(overlap.stems, posts, documents)
    gram, scales = np.zeros((len(posts) + 1, len(posts)), np.float32), np.empty(len(posts), np.float32)
    for one in range(len(posts)):
        scales[one] = min(brevity(lengths[one], length), 1)
        # Others' posts may hold words that the user's lack, and so more than the whole of the request's weight.
        gram[one, one] = max(1, weight_of(shared[one], overlap.shares) * scales[one] ** 2) + PENALTY
        gram[-1, one] = weight_of(shared[one], overlap.shares) * scales[one]
        for other in range(one):
            both = weight_of(shared[one] & shared[other], overlap.shares)
            gram[one, other] = both * scales[one] * scales[other]
    return gram


@fixed_kernel
def _add_meaning(gram: Floats, posts: Ints, item: Ints, space: Space) -> None:
    """Add the mean of each cosine and its square, which stresses near neighbours."""
    rows = by_meaning.rows_of(posts, item, space.of_posts, space.of_items)
    vectors = np.zeros((len(posts) + 1, len(space.centre)), np.float32)
    for at, row in enumerate(rows):
        if row >= 0:
            by_meaning.centre_into(vectors[at], space.embeddings.values[row], space.centre)
    for axis, value in enumerate(space.query):
        vectors[-1, axis] = value
    # A power costs more than the product, so here cosines are standardised by their slope at zero.
    slope = np.float32(min(standardised(0.1, space.embeddings.stretch) / 0.1, 1))
    for one in range(len(vectors)):
        for other in range(min(one + 1, len(posts))):
            cosine = np.float32(0)
            for axis in range(vectors.shape[1]):
                cosine += vectors[np.uint64(one), np.uint64(axis)] * vectors[np.uint64(other), np.uint64(axis)]
            gram[one, other] += (slope * cosine + (2 - slope) * cosine * cosine) / 2


@kernel
def solve(gram: Floats) -> Floats:
    """The weights that the square part of `gram` turns into its last row, by Cholesky's method. It is overwritten."""
    size = gram.shape[1]
    for one in range(size + 1):
        for other in range(min(one + 1, size)):
            rest = gram[one, other]
            for earlier in range(other):
                rest -= gram[np.uint64(one), np.uint64(earlier)] * gram[np.uint64(other), np.uint64(earlier)]
            gram[one, other] = np.sqrt(max(rest, PENALTY / 2)) if one == other else rest / gram[other, other]
    weights = gram[size].copy()
    for one in range(size - 1, -1, -1):
        weights[one] /= gram[one, one]
        for other in range(one):
            weights[np.uint64(other)] -= gram[np.uint64(one), np.uint64(other)] * weights[one]
    return weights


@fixed_kernel
def _predict(board: Board, columns: PostColumns, posts: Ints, weights: Floats) -> None:
    """`probe_share` is the prediction over that for a tag on every post."""
    total = 0.1
    for at, post in enumerate(posts):
        total += weights[at]
        for key in row_of(columns.tags, post):
            entry(board, key).probe += weights[at]
    for row in used_rows(board):
        tag = board.rows[row]
        tag.probe = max(tag.probe, 0)
        tag.probe_share = min(tag.probe / max(total, 0.1), 1.5)


def _fit(context: TagContext) -> tuple[Ints, Floats]:
    """The neighbours, and each one's weight in the prediction."""
    overlap, once = context.once(by_words.overlap_of), context.once
    lists = overlap.nearest, once(by_meaning.nearest_own).posts, once(by_meaning.nearest_public).posts
    posts = _distinct(np.concatenate(lists))
    gram = _by_words(posts, overlap, by_words.documents_of(context), len(context.case.words))
    if len(context.case.vector):
        _add_meaning(gram, posts, context.posts.item, once(by_meaning.space_of))
    return posts, solve(gram)


def _gather(context: TagContext, board: Board) -> None:
    if (len(context.case.words) or len(context.case.vector)) and not context.well_known:
        _predict(board, context.posts, *context.once(_fit))


def _cite(context: TagContext, tags: Ints, _: Array) -> list[str | None]:
    posts, weights = context.once(_fit)
    return cite(context, posts[np.argsort(-weights, kind="stable")], tags)


SAME_SUBJECT = Explanation("meaning", "Used on posts about the same subject", _cite)
SIGNAL = Signal([Column("probe", 20, 1.0, SAME_SUBJECT), Column("probe_share", 10, 0.5, SAME_SUBJECT)], gather=_gather)
