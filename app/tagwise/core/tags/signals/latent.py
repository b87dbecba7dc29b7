"""What the user wrote on items whose latent factors are like this one's."""

import numpy as np

from tagwise.core.blend.board import Board, entry, used_rows
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import bounds_of
from tagwise.core.model.factors import Factors, dot, row_of_item
from tagwise.core.numeric.arrays import Ints
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.signals.lookalikes import ON_SIMILAR_ITEMS

LATEST_POSTS = 100
_LEAST_COSINE = 0.1


@fixed_kernel
def _vote(board: Board, posts: PostColumns, latest: Ints, factors: Factors, item: int) -> None:
    """Each post votes for its tags with the cube of its item's cosine to this one."""
    (spans, tags), vectors, target = posts.tags, factors.vectors, row_of_item(factors, item)
    if target < 0:
        return
    wanted, total = vectors[target] / np.sqrt(dot(vectors, target, vectors[target]) + np.float32(1e-20)), 0.05
    for post in latest:
        row = row_of_item(factors, posts.item[post])
        cosine = dot(vectors, row, wanted) / np.sqrt(dot(vectors, row, vectors[row]) + 1e-20) if row >= 0 else 0
        if cosine > _LEAST_COSINE:
            total += cosine**3
            start, end = bounds_of(spans, post)
            for position in range(start, end):
                entry(board, tags[position]).latent_posts += cosine**3
    for row in used_rows(board):
        board.rows[row].latent_posts /= total


def _gather(context: TagContext, board: Board) -> None:
    if context.case.item >= 0 and context.library.savers.item(context.case.item):
        _vote(board, context.posts, context.history[-LATEST_POSTS:], context.model.factors, context.case.item)


SIGNAL = Signal([Column("latent_posts", 30, 0.1, ON_SIMILAR_ITEMS)], gather=_gather)
