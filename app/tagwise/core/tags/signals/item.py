"""What other people wrote on this item."""

import numpy as np

from tagwise.core.blend.board import Board, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import bounds_of
from tagwise.core.library.prefetching import expect_rows
from tagwise.core.library.tally import COUNT, count_of
from tagwise.core.numeric.arrays import Ints, Longs, Sparse, position_of, span_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.cases import TagScene
from tagwise.core.tags.signals.focus import FOCUS

LATEST_POSTS = 48
_MOST_TAGS = 600


@kernel
def _shares(board: Board, counts: Longs, savers: int, column: int) -> None:
    slot, keys, values = board
    top = 1
    for entry in counts:
        top = max(top, entry & COUNT)
    least = 1 + top // 50 + len(counts) // _MOST_TAGS
    for entry in counts:
        uses = entry & COUNT
        if uses >= least:
            row = row_for(slot, keys, entry >> 32)
            values[row, column] = uses / (savers + 1)
            values[row, column + 1] = uses / top
            values[row, FOCUS] += uses / (top + 1)
    values[-1, column + 2] = savers
    values[-1, column + 3] = top / max(savers, 1)


@kernel
def _kindred(
    board: Board, posts: PostColumns, on_item: Ints, own: Longs, neighbours: Sparse, user: int, at: float, column: int
) -> None:
    """Weigh the item's latest posts by how much their authors tag like this user, and by how close in time they are."""
    slot, keys, values = board
    spans, tags = posts.tags
    first, last = span_of(neighbours.indptr, user)
    near = neighbours.keys[first:last]
    expect_rows(posts.tags, on_item[-LATEST_POSTS:])
    kin = times = 0.0
    for post in on_item[::-1][:LATEST_POSTS]:
        start, end = bounds_of(spans, post)
        known = 0
        for position in range(start, end):
            known += count_of(own, tags[position]) > 0
        likeness = (known / (end - start + 1)) ** 2
        found = position_of(near, posts.user[post])
        neighbourly = neighbours.weights[first + found] if found >= 0 else 0.0
        gap = abs(at - posts.time[post])
        closeness = 1 / np.sqrt(1 + gap / 86400) if gap < np.inf else 0.0
        kin, times = kin + likeness, times + closeness
        for position in range(start, end):
            row = row_for(slot, keys, tags[position])
            values[row, column] += likeness
            values[row, column + 1] += neighbourly
            values[row, column + 2] += closeness
            values[row, column + 3] += 1 / ((end - start) * (min(len(on_item), LATEST_POSTS) + 1))
    for row in range(1, keys[0]):
        values[row, column] /= kin + 0.2
        values[row, column + 2] /= times + 0.1


def _gather(scene: TagScene, board: Board, column: int) -> None:
    case, library = scene.case, scene.library
    on_item = library.item_posts[case.item]
    if len(on_item):
        _shares(board, library.item_tags[case.item], len(on_item), column)
        _kindred(board, scene.posts, on_item, scene.own_tags, scene.model.neighbours, case.user, case.at, column + 4)


item_tags = Gathering(
    _gather,
    [
        Column("item_share", 30, 0.8, "item"),
        Column("item_lead", 10, 0.1, "item"),
        Column("item_posts", 1),
        Column("item_agreement", 3),
        Column("item_kindred", 20, 0.3, "item"),
        Column("item_neighbours", 20, 0.3, "item"),
        Column("item_timely", 20, 0.1, "item"),
        Column("item_terse", 50, 0, "item"),
    ],
)
