"""The second paper's score, Eq. 8 to 11, over one community's TF-IIF vectors."""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import Board, open_row
from tagwise.core.library.history import History
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import row_of
from tagwise.core.library.prefetching import expect_weights
from tagwise.core.model.community import Community
from tagwise.core.numeric.arrays import Floats, Ints, Sparse, floors_into, position_of, span_of
from tagwise.core.numeric.compiling import inlined, kernel

_TAGS_AN_ITEM = 24


class OwnItems(NamedTuple):
    """The user's side of Eq. 11: their latest items, newest first."""

    recency: Floats
    tags: Ints
    """Distinct, those of the latest items first."""
    weights: Floats
    """Tags by items. Each item's column has unit length."""


@inlined
def tag_recency(first: float, last: float, tag_last: float) -> float:
    """Eq. 9: 1 - (userLast - tagLast) / (userLast - userFirst), and 1 when all posts share one time."""
    if not last > first:
        return 1.0 if tag_last >= last else 0.0
    return max(0.0, 1 - (last - tag_last) / (last - first))


@inlined
def item_score(similarity: np.float32, recency: np.float32, alpha: np.float32) -> np.float32:
    """Eq. 11: α × ItemSim(q, r) + (1 - α) × TagRecency(q)"""
    return alpha * similarity + (np.float32(1) - alpha) * recency


@kernel
def _vectors_of(posts: PostColumns, latest: Ints, community: Community) -> Sparse:
    """The TF-IIF vector of each post's item.

    An item that the community does not know, such as a private or a new one, is described by the post's own tags.
    """
    indptr, size = np.zeros(len(latest) + 1, np.int32), 0
    tags, weights = np.empty(len(latest) * _TAGS_AN_ITEM, np.int32), np.empty(len(latest) * _TAGS_AN_ITEM, np.float32)
    for q, post in enumerate(latest):
        start, end = span_of(community.vectors.indptr, position_of(community.items, posts.item[post]))
        for at in range(start, min(end, start + _TAGS_AN_ITEM)):
            tags[size], weights[size] = community.vectors.keys[at], community.vectors.weights[at]
            size += 1
        for tag in row_of(posts.tags, post)[: 0 if end else _TAGS_AN_ITEM]:
            known = position_of(community.tags, tag)
            tags[size], weights[size] = tag, community.iif[known] if known >= 0 else np.log(len(community.items) + 1)
            size += 1
        indptr[q + 1] = size
    return Sparse(indptr, tags[:size], weights[:size])


@kernel
def _number_tags(tags: Ints, slot: Ints) -> Ints:
    """The distinct tags, in order. `slot` then holds the position of each, counted from 1."""
    distinct, size = np.empty(len(tags), np.int32), 0
    for tag in tags:
        if tag < len(slot) and slot[tag] == 0:
            distinct[size], slot[tag] = tag, size + 1
            size += 1
    return distinct[:size]


@inlined
def _forget_tags(tags: Ints, slot: Ints) -> None:
    for tag in tags:
        slot[tag] = 0


@kernel
def _recency_of_tags(posts: PostColumns, latest: Ints, history: History, slot: Ints, size: int) -> Floats:
    """Eq. 9 for each numbered tag. A post dated in the future counts as the oldest."""
    recency = np.zeros(size, np.float32)
    for post in latest:
        when = posts.time[post] if posts.time[post] <= history.last else -np.inf
        for tag in row_of(posts.tags, post):
            if slot[tag]:
                recency[slot[tag] - 1] = max(recency[slot[tag] - 1], tag_recency(history.first, history.last, when))
    return recency


@kernel
def own_items(posts: PostColumns, history: History, count: int, community: Community, slot: Ints) -> OwnItems:
    """The vectors of the user's `count` latest items, and Eq. 10: TagRecency(q) = the highest Eq. 9 among q's tags.

    `slot` is scratch space of zeros, one for each tag.
    """
    latest = history.posts[:count]
    indptr, keys, values = _vectors_of(posts, latest, community)
    tags = _number_tags(keys, slot)
    of_tags = _recency_of_tags(posts, latest, history, slot, len(tags))
    recency, weights = np.zeros(len(latest), np.float32), np.zeros((len(tags), len(latest)), np.float32)
    for q in range(len(latest)):
        length = 1e-20
        for at in range(indptr[q], indptr[q + 1]):
            length += values[at] ** 2
        for at in range(indptr[q], indptr[q + 1]):
            if keys[at] < len(slot):
                weights[slot[keys[at]] - 1, q] = values[at] / np.sqrt(length)
                recency[q] = max(recency[q], of_tags[slot[keys[at]] - 1])
    _forget_tags(tags, slot)
    return OwnItems(recency, tags, weights)


@kernel
def propose(board: Board, community: Community, tags: Ints) -> None:
    """Enter the community's items that share a tag with the user's."""
    for tag in tags:
        start, end = span_of(community.starts, position_of(community.tags, tag))
        for item in community.holders[start:end]:
            open_row(board, item)


@inlined
def _similarities(into: Floats, vectors: Sparse, row: int, own: Floats, slot: Ints) -> None:
    """Eq. 8: ItemSim(q, r) = the cosine of the two TF-IIF vectors, for one candidate r and each own item q."""
    for q in range(len(into)):
        into[q] = 0
    start, end = span_of(vectors.indptr, row)
    for at in range(start, end):
        number = slot[vectors.keys[at]] if vectors.keys[at] < len(slot) else 0
        for q in range(len(into) if number else 0):
            into[q] += vectors.weights[at] * own[number - 1, q]


@kernel
def score_items(
    candidates: Ints, own: OwnItems, community: Community, alpha: float, slot: Ints
) -> tuple[Floats, Ints, Floats]:
    """For each candidate r: the highest Eq. 11 over own items q with ItemSim above zero, that q or -1, and the mean
    ItemSim."""
    _number_tags(own.tags, slot)
    scores, means = np.zeros(len(candidates), np.float32), np.zeros(len(candidates), np.float32)
    sources, similarity = np.full(len(candidates), -1, np.int32), np.empty(len(own.recency), np.float32)
    rows, places = np.empty_like(candidates), np.empty(len(candidates), np.int64)
    floors_into(places, community.items, candidates)
    for r, item in enumerate(candidates):
        rows[r] = places[r] if len(community.items) and community.items[places[r]] == item else -1
    expect_weights(community.vectors, rows)
    for r, row in enumerate(rows):
        if row >= 0:
            _similarities(similarity, community.vectors, row, own.weights, slot)
            top, total, source = np.float32(0), np.float32(0), -1
            for q in range(len(similarity)):
                total += similarity[q]
                score = item_score(similarity[q], own.recency[q], np.float32(alpha))
                better = (similarity[q] > 0) & (score > top)
                top, source = score if better else top, q if better else source
            scores[r], sources[r], means[r] = top, source, total / max(len(similarity), 1)
    _forget_tags(own.tags, slot)
    return scores, sources, means
