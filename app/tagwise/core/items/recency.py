"""The second paper's score, Eq. 8 to 11, over one community's TF-IIF vectors."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from tagwise.core.blend.board import Board, row_for
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import row_of
from tagwise.core.library.prefetching import expect_weights
from tagwise.core.model.stored import ItemVectors
from tagwise.core.numeric.arrays import Floats, Ints, Sparse, offsets, position_of, span_of
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.matrices import top_of, unit_rows

ITEMS_A_TAG = 200
_TAGS_AN_ITEM = 24


class Community(NamedTuple):
    items: Ints
    """Rising."""
    vectors: Sparse
    """A unit vector for each of `items`."""
    tags: Ints
    """Rising."""
    iif: Floats
    starts: Ints
    holders: Ints
    """For each of `tags`, from its start, the items in whose vectors it weighs most."""


class OwnItems(NamedTuple):
    """The user's side of Eq. 11."""

    items: Ints
    recency: Floats
    tags: Ints
    """Distinct, those of the latest items first."""
    weights: Floats
    """Tags by items."""


def community_of(item: Ints, tag: Ints, weight: Floats) -> Community:
    starts = np.flatnonzero(np.diff(item, prepend=-1))
    tags, column = np.unique(tag, return_inverse=True)
    unit = unit_rows(sp.csr_matrix((weight, column, np.append(starts, len(item))), shape=(len(starts), len(tags))))
    iif = np.log(max(len(starts), 1) / np.bincount(column)).astype(np.float32)
    holders = top_of(unit.T, ITEMS_A_TAG)
    vectors = Sparse(unit.indptr.astype(np.int32), tag.copy(), unit.data)
    return Community(item[starts], vectors, tags, iif, holders.indptr.astype(np.int32), item[starts][holders.indices])


def communities_of(vectors: ItemVectors) -> list[Community]:
    bounds = offsets(np.bincount(vectors.community))
    return [community_of(vectors.item[a:b], vectors.tag[a:b], vectors.weight[a:b]) for a, b in pairwise(bounds)]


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
def own_items(
    posts: PostColumns, latest: Ints, first: float, last: float, community: Community, slot: Ints
) -> OwnItems:
    """The vectors of the user's latest items, and Eq. 10: TagRecency(q) = the highest Eq. 9 among q's tags.

    An item that the community does not know, such as a private or a new one, is described by the user's own tags.
    `slot` is scratch space of zeros, one for each tag.
    """
    tags = np.empty(len(latest) * _TAGS_AN_ITEM, np.int32)
    rows, values = np.empty(len(tags), np.int32), np.empty(len(tags), np.float32)
    ends, size, entries = np.zeros(len(latest) + 1, np.int32), 0, 0
    for q, post in enumerate(latest):
        start, end = span_of(community.vectors.indptr, position_of(community.items, posts.item[post]))
        for at, tag in enumerate(
            community.vectors.keys[start:end] if end else row_of(posts.tags, post)[:_TAGS_AN_ITEM]
        ):
            if tag < len(slot) and at < _TAGS_AN_ITEM:
                if slot[tag] == 0:
                    tags[size], slot[tag] = tag, size + 1
                    size += 1
                rows[entries] = slot[tag] - 1
                if end:
                    values[entries] = community.vectors.weights[start + at]
                else:
                    known = position_of(community.tags, tag)
                    values[entries] = community.iif[known] if known >= 0 else np.log(len(community.items) + 1)
                entries += 1
        ends[q + 1] = entries
    recent = np.zeros(size, np.float32)
    for post in latest:
        when = posts.time[post] if posts.time[post] <= last else -np.inf
        for tag in row_of(posts.tags, post):
            if slot[tag]:
                recent[slot[tag] - 1] = max(recent[slot[tag] - 1], tag_recency(first, last, when))
    items, recency = np.empty(len(latest), np.int32), np.zeros(len(latest), np.float32)
    weights = np.zeros((size, len(latest)), np.float32)
    for q, post in enumerate(latest):
        items[q], length = posts.item[post], 1e-20
        for at in range(ends[q], ends[q + 1]):
            length += values[at] ** 2
        for at in range(ends[q], ends[q + 1]):
            weights[rows[at], q] = values[at] / np.sqrt(length)
            recency[q] = max(recency[q], recent[rows[at]])
    for tag in tags[:size]:
        slot[tag] = 0
    return OwnItems(items, recency, tags[:size], weights)


@kernel
def propose(board: Board, community: Community, tags: Ints) -> None:
    """Enter the community's items that share a tag with the user's."""
    for tag in tags:
        start, end = span_of(community.starts, position_of(community.tags, tag))
        for item in community.holders[start:end]:
            row_for(board.slot, board.keys, item)


@kernel
def score_items(
    candidates: Ints, own: OwnItems, community: Community, alpha: float, slot: Ints
) -> tuple[Floats, Ints, Floats]:
    """For each candidate r: the highest Eq. 11 over own items q with ItemSim above zero, that q, and the mean ItemSim.

    Eq. 8: ItemSim(q, r) = the cosine of the two TF-IIF vectors.
    """
    for at, tag in enumerate(own.tags):
        slot[tag] = at + 1
    indptr, tags, weights = community.vectors
    scores, means = np.zeros(len(candidates), np.float32), np.zeros(len(candidates), np.float32)
    sources, similarity = np.full(len(candidates), -1, np.int32), np.empty(len(own.items), np.float32)
    table, recency = own.weights, own.recency
    rows = np.empty_like(candidates)
    for r, item in enumerate(candidates):
        rows[r] = position_of(community.items, item)
    expect_weights(community.vectors, rows)
    for r in range(len(rows)):
        start, end = span_of(indptr, rows[r])
        if end:
            similarity[:] = 0
            for at in range(start, end):
                row = slot[tags[at]] if tags[at] < len(slot) else 0
                if row:
                    for q in range(len(similarity)):
                        similarity[q] += weights[at] * table[row - 1, q]
            top = total = np.float32(0)
            for q in range(len(similarity)):
                score = (
                    item_score(similarity[q], recency[q], np.float32(alpha)) if similarity[q] > 0 else np.float32(-1)
                )
                total += similarity[q]
                if score > top:
                    top, sources[r] = score, own.items[q]
            scores[r], means[r] = top, total / max(len(similarity), 1)
    for tag in own.tags:
        slot[tag] = 0
    return scores, sources, means
