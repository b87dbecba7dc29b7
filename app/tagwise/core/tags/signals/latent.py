"""What the user wrote on items whose latent factors are like this one's."""

import numpy as np

from tagwise.core.blend.board import Board, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.items.factors import Factors, dot
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import bounds_of
from tagwise.core.numeric.arrays import Ints, value_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.cases import TagScene

LATEST_POSTS = 100


@kernel
def _near(board: Board, posts: PostColumns, history: Ints, factors: Factors, item: int, column: int) -> None:
    slot, keys, values = board
    (spans, tags), vectors = posts.tags, factors.vectors
    target = int(value_of(factors.row, item, -1))
    if target < 0:
        return
    wanted, total = vectors[target] / np.sqrt(dot(vectors, target, vectors[target]) + np.float32(1e-20)), 0.05
    for post in history[-LATEST_POSTS:]:
        known = int(value_of(factors.row, posts.item[post], -1))
        cosine = dot(vectors, known, wanted) / np.sqrt(dot(vectors, known, vectors[known]) + 1e-20) if known >= 0 else 0
        if cosine > 0.1:
            start, end = bounds_of(spans, post)
            total += cosine**3
            for position in range(start, end):
                values[row_for(slot, keys, tags[position]), column] += cosine**3
    for row in range(1, keys[0]):
        values[row, column] /= total


def _gather(scene: TagScene, board: Board, column: int) -> None:
    if scene.case.item >= 0:
        _near(board, scene.posts, scene.history, scene.model.factors, scene.case.item, column)


latent = Gathering(_gather, [Column("latent_posts", 30, 0.1, "similar_posts")])
