"""What similar users saved: those who saved the same items, found live, and those who tag alike."""

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, clear, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.items.taste import BY_PEER, ItemScene
from tagwise.core.library.history import History
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows, prefetch
from tagwise.core.numeric.arrays import Ints, Sparse, span_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.numeric.selection import best

USER_COLUMNS = 5
_OVERLAP, _LATELY, _RARE, _BY_TAGS, _SHARED = range(USER_COLUMNS)
"""The last is the rank, from 1, of the latest item that the peer shares with the user."""
PEERS = 32
_SAVERS_IN_ALL = 2000
_POSTS_A_PEER = 96


@kernel
def _find_peers(users: Board, taste: History, author: Ints, savers: Ragged, shared_posts: Ints, alike: Sparse) -> Ints:
    clear(users)
    slot, keys, values = users
    fresh, each = 1.0, max(24, _SAVERS_IN_ALL // (len(taste.items) + 1))
    expect_rows(savers, taste.items)
    for item in taste.items:
        start, end = bounds_of(savers.spans, item)
        for at in range(max(start, end - each), end):
            prefetch(author, savers.data[at])
    for rank, item in enumerate(taste.items):
        start, end = bounds_of(savers.spans, item)
        weight, rare = 1 / np.log(2 + end - start), 1 / (end - start + 1e-9)
        for at in range(max(start, end - each), end):
            row = row_for(slot, keys, author[savers.data[at]])
            values[row, _OVERLAP] += weight
            values[row, _LATELY] += weight * fresh
            values[row, _RARE] += rare
            values[row, _SHARED] = values[row, _SHARED] or rank + 1
        fresh *= 0.85
    start, end = span_of(alike.indptr, taste.user)
    for at in range(start, end):
        values[row_for(slot, keys, alike.keys[at]), _BY_TAGS] = alike.weights[at]
    closeness = np.full(keys[0], -1, np.float32)
    for row in range(FIRST_ROW, keys[0]):
        if keys[row] != taste.user and shared_posts[keys[row]]:
            size = np.sqrt(shared_posts[keys[row]] + 2)
            values[row, _OVERLAP] /= size * np.sqrt(len(taste.items) + 1)
            values[row, _LATELY] /= size
            values[row, _RARE] /= size * size
            closeness[row] = values[row, _OVERLAP] + 0.3 * values[row, _LATELY] + 0.2 * values[row, _BY_TAGS]
    return best(closeness, keys, PEERS)


@kernel
def _their_items(
    board: Board,
    users: Board,
    peers: Ints,
    posts: PostColumns,
    timelines: Ragged,
    taste: History,
    sources: Ints,
    column: int,
) -> None:
    slot, keys, values = board
    order, item, time, private, last = timelines.data, posts.item, posts.time, posts.private, taste.last
    for peer in peers:
        overlap, lately, rare, by_tags, shared = users.values[peer]
        source = taste.items[int(shared) - 1] if shared else -1
        timely = overlap + np.float32(0.2) * by_tags
        oldest, at = bounds_of(timelines.spans, users.keys[peer])
        for post in order[max(oldest, at - _POSTS_A_PEER) : at]:
            prefetch(item, post)
            prefetch(time, post)
            prefetch(private, post)
        left = _POSTS_A_PEER
        while left and at > oldest:
            at -= 1
            post = order[at]
            if not private[post]:
                left -= 1
                row, weeks = row_for(slot, keys, item[post]), abs(time[post] - last) / (7 * 86400)
                values[row, column] += overlap
                values[row, column + 1] += lately
                values[row, column + 2] += rare
                values[row, column + 3] += by_tags
                values[row, column + 4] += timely / (1 + weeks) if weeks < np.inf else 0
                if overlap > values[row, column + 5]:
                    values[row, column + 5], sources[row, BY_PEER] = overlap, source
    if len(peers):
        values[-1, column + 6] = users.values[peers[0], _OVERLAP]


def _gather(scene: ItemScene, board: Board, column: int) -> None:
    library, users = scene.library, scene.user_board
    savers, alike = library.item_posts.rows, scene.model.neighbours
    peers = _find_peers(users, scene.taste, scene.posts.user, savers, library.shared_posts, alike)
    _their_items(board, users, peers, scene.posts, library.user_posts.rows, scene.taste, scene.sources, column)


peers = Gathering(
    _gather,
    [
        Column("peers", 30, 0.5, "similar_users"),
        Column("peers_lately", 30, 0.5, "similar_users"),
        Column("peers_rare", 100, 1.0, "similar_users"),
        Column("peers_by_tags", 10, 0.05, "similar_users"),
        Column("peers_timely", 50, 0.4, "similar_users"),
        Column("peers_best", 30, 0, "similar_users"),
        Column("closest_peer", 30),
    ],
)
