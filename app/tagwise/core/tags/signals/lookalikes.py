"""What the user wrote on items that the crowd tags like this one."""

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import bounds_of
from tagwise.core.library.prefetching import expect_rows, expect_weights, taken
from tagwise.core.numeric.arrays import Floats, Ints, Sparse, span_of, value_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.cases import TagScene
from tagwise.core.tags.signals.focus import FOCUS

LATEST_POSTS = 200


@kernel
def _alike(board: Board, posts: PostColumns, history: Ints, profiles: Sparse, rarity: Floats, column: int) -> None:
    slot, keys, values = board
    spans, tags = posts.tags
    wanted, length = np.zeros(len(keys), np.float32), 0.0
    for row in range(FIRST_ROW, keys[0]):
        wanted[row] = values[row, FOCUS] * value_of(rarity, keys[row], 1)
        length += wanted[row] ** 2
    if length == 0:
        return
    expect_rows(posts.tags, history[-LATEST_POSTS:])
    expect_weights(profiles, taken(posts.item, history[-LATEST_POSTS:]))
    broad = sharp = lately = top = offered = adopted = 0.0
    for rank, post in enumerate(history[::-1][:LATEST_POSTS]):
        first, last = span_of(profiles.indptr, posts.item[post])
        start, end = bounds_of(spans, post)
        cosine = 0.0
        for at in range(first, last):
            tag = profiles.keys[at]
            row = slot[tag] if tag < len(slot) else 0
            if row:
                cosine += wanted[row] * profiles.weights[at]
                # How often the user took this tag when the crowd had put it on an item of theirs.
                took = False
                for position in range(start, end):
                    if tags[position] >= tag:
                        took = tags[position] == tag
                        break
                values[row, column + 4] += profiles.weights[at]
                values[row, column + 5] += profiles.weights[at] * took
                if last - first > end - start + 1:
                    offered += profiles.weights[at] ** 2
                    adopted += profiles.weights[at] ** 2 * took
        cosine /= np.sqrt(length)
        if cosine > 0.05:
            square, fresh = cosine**2, cosine**2 / (1 + rank)
            broad, sharp, lately, top = broad + square, sharp + square**3, lately + fresh, max(top, cosine)
            for position in range(start, end):
                row = row_for(slot, keys, tags[position])
                values[row, column] += square
                values[row, column + 1] += square**3
                values[row, column + 2] += fresh
                values[row, column + 3] = max(values[row, column + 3], cosine)
    for row in range(1, keys[0]):
        values[row, column] /= broad + 0.2
        values[row, column + 1] /= sharp + 0.01
        values[row, column + 2] /= lately + 0.02
        values[row, column + 5] /= values[row, column + 4] + 0.3
    values[-1, column + 6], values[-1, column + 7], values[-1, column + 8] = top, lately, adopted / (offered + 0.5)


def _gather(scene: TagScene, board: Board, column: int) -> None:
    _alike(board, scene.posts, scene.history, scene.model.profiles, scene.model.tags.rarity, column)


lookalikes = Gathering(
    _gather,
    [
        Column("alike_broad", 30, 0.4, "similar_posts"),
        Column("alike_sharp", 20, 0.4, "similar_posts"),
        Column("alike_lately", 20, 0.3, "similar_posts"),
        Column("alike_best", 3, 0.02, "similar_posts"),
        Column("exposure", 3),
        Column("uptake", 5),
        Column("nearest_post", 3),
        Column("nearness_lately", 20),
        Column("conformity", 5),
    ],
)
