"""What similar users saved: those who saved the same items, found live, and those who tag alike."""

import numpy as np

from tagwise.core.blend.board import Board, clear, common, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.library.history import History
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows, prefetch
from tagwise.core.numeric.arrays import Array, Ints, Longs, Sparse, span_of
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.numeric.selection import best_by_code

PEERS = 32
_MOST_USERS, _SAVERS_IN_ALL, _POSTS_A_PEER = 4096, 1200, 80
_WEEK = 7 * 86400
_LIKENESS = (
    "overlap",  # shared items, the less saved the heavier
    "lately",
    "rare",
    "by_tags",  # Eq. 4
    "source",  # the rank, from 1, of the user's latest shared item
)


@fixed_kernel
def _count_shared(users: Board, items: Ints, savers: Ragged, author: Ints) -> None:
    """Credit the latest savers of each of the user's items."""
    fresh, each = 1.0, max(16, _SAVERS_IN_ALL // (len(items) + 1))
    expect_rows(savers, items)
    for item in items:
        start, end = bounds_of(savers.spans, item)
        for at in range(max(start, end - each), end):
            prefetch(author, savers.data[at])
    for rank, item in enumerate(items):
        start, end = bounds_of(savers.spans, item)
        weight, rare = 1 / np.log(2 + end - start), 1 / (end - start + 1e-9)
        for at in range(max(start, end - each), end):
            user = entry(users, author[savers.data[at]])
            user.overlap += weight
            user.lately += weight * fresh
            user.rare += rare
            user.source = user.source or rank + 1
        fresh *= 0.85


@fixed_kernel
def _closest(users: Board, history: History, shared_posts: Ints, neighbours: Sparse, codes: Longs) -> Ints:
    """The rows of the peers, once each user's credit is divided by the size of their library."""
    start, end = span_of(neighbours.indptr, history.user)
    for at in range(start, end):
        entry(users, neighbours.keys[at]).by_tags = neighbours.weights[at]
    closeness = np.full(users.keys[0], -1, np.float32)
    for row in used_rows(users):
        if users.keys[row] != history.user and shared_posts[users.keys[row]]:
            user, size = users.rows[row], np.sqrt(shared_posts[users.keys[row]] + 2)
            user.overlap /= size * np.sqrt(len(history.items) + 1)
            user.lately /= size
            user.rare /= size * size
            closeness[row] = user.overlap + 0.3 * user.lately + 0.2 * user.by_tags
    return best_by_code(closeness, users.keys, codes, PEERS)


@fixed_kernel
def _vote(board: Board, users: Board, peers: Ints, posts: PostColumns, timelines: Ragged, last: float) -> None:
    """Each peer votes for their latest public items, with each kind of likeness."""
    for row in peers:
        peer, left = users.rows[row], _POSTS_A_PEER
        overlap, lately, rare, by_tags = peer.overlap, peer.lately, peer.rare, peer.by_tags
        oldest, at = bounds_of(timelines.spans, users.keys[row])
        for position in range(max(oldest, at - left), at):
            prefetch(posts.item, timelines.data[position])
            prefetch(posts.time, timelines.data[position])
            prefetch(posts.private, timelines.data[position])
        while left and at > oldest:
            at -= 1
            post = timelines.data[at]
            if not posts.private[post]:
                left -= 1
                item, weeks = entry(board, posts.item[post]), abs(posts.time[post] - last) / _WEEK
                item.peers += overlap
                item.peers_lately += lately
                item.peers_rare += rare
                item.peers_by_tags += by_tags
                item.peers_timely += (overlap + 0.2 * by_tags) / (1 + weeks) if weeks < np.inf else 0
                if overlap > item.peers_best:
                    item.peers_best, item.peers_source = overlap, peer.source
    if len(peers):
        common(board).closest_peer = users.rows[peers[0]].overlap


def _gather(context: ItemContext, board: Board) -> None:
    library, history = context.library, context.history
    users = context.scratch.board("peers", len(library.shared_posts), _MOST_USERS, _LIKENESS)
    clear(users)
    _count_shared(users, history.items, library.item_posts.rows, context.posts.user)
    peers = _closest(users, history, library.shared_posts, context.model.neighbours, library.users.codes)
    _vote(board, users, peers, context.posts, library.user_posts.rows, history.last)


def _name_source(context: ItemContext, _: Ints, records: Array) -> list[str | None]:
    """The own item with the strongest link, else the one shared with the closest peer."""
    linked = records["together_source"]
    return context.naming_own_items("Saved by people who saved “{}”", np.where(linked, linked, records["peers_source"]))


BY_PEERS = Explanation("similar_users", "Saved by people with similar items or tags", _name_source)
SIGNAL = Signal(
    [
        Column("peers", 30, 0.25, BY_PEERS),
        Column("peers_lately", 30, 0.55, BY_PEERS),
        Column("peers_rare", 100, 0.7, BY_PEERS),
        Column("peers_by_tags", 10, 0.03, BY_PEERS),
        Column("peers_timely", 50, 1.2, BY_PEERS),
        Column("peers_best", 30, 0, BY_PEERS),
        Column("peers_source"),
        Column("closest_peer", 30),
    ],
    gather=_gather,
)
