"""The second paper's tag weights: TF-IUF for users (Eq. 1-3) and TF-IIF for items within a community (Eq. 5-7).

Matrices are scipy CSR. Weighting keeps their entries in place, also those whose weight comes out as zero.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.corpus import Corpus
from tagwise.core.model.stored import ItemVectors
from tagwise.core.numeric.arrays import Floats, Ints, offsets
from tagwise.core.numeric.matrices import divide_rows, heaviest, reduce_rows
from tagwise.core.numeric.shards import Runner, run_locally

MAX_ITEM_TAGS = 24
MAX_VECTORS = 200_000
"""Shared equally by the communities."""


def tag_frequency(counts: Any) -> Any:
    """Eq. 2 and 5: TF(row, tag) = freq(row, tag) / the largest freq in that row"""
    return divide_rows(counts, reduce_rows(np.maximum, counts.data, counts.indptr))


def inverse_user_frequency(public_user_tags: Any) -> Floats:
    """Eq. 3: IUF(tag) = log(users / users of the tag), over the users who have a public tag"""
    return _inverse_frequency(public_user_tags, np.count_nonzero(np.diff(public_user_tags.indptr)))


def inverse_item_frequency(item_tags: Any) -> Floats:
    """Eq. 6: IIF(tag) = log(items / items with the tag), with one row for each item of the community"""
    return _inverse_frequency(item_tags, item_tags.shape[0])


def tf_iuf(user_tags: Any, iuf: Floats) -> Any:
    """Eq. 1: W(user, tag) = TF(user, tag) × IUF(tag)"""
    return _weighted(user_tags, iuf)


def tf_iif(item_tags: Any) -> Any:
    """Eq. 7: W(item, tag) = TF(item, tag) × IIF(tag)"""
    return _weighted(item_tags, inverse_item_frequency(item_tags))


def community_item_vectors(
    public: Corpus, community_of_user: Ints, run: Runner = run_locally, limit: int = MAX_VECTORS
) -> ItemVectors:
    """The TF-IIF vectors of each community's most posted items, from its members' posts, cut to the heaviest tags."""
    community = community_of_user[public.user]
    posts = np.flatnonzero(community >= 0)
    posts = posts[np.argsort(community[posts], kind="stable")]
    groups = np.split(posts, offsets(np.bincount(community[posts]))[1:-1])
    shards = [
        (number, public.item[rows], public.tags[rows], limit // len(groups)) for number, rows in enumerate(groups)
    ]
    return ItemVectors(*map(np.concatenate, zip(*run(_item_vectors, shards), strict=True)))


def _item_vectors(community: int, item_of_post: Ints, tags: Any, limit: int) -> ItemVectors:
    items, row, savers = np.unique(item_of_post, return_inverse=True, return_counts=True)
    posts = len(row)
    counts = sp.csr_matrix((np.ones(posts, np.float32), (row, np.arange(posts))), shape=(len(items), posts)) @ tags
    counts.sort_indices()
    # Of items with equally many posts the newest stay, and a newer item has a higher id.
    kept = np.sort(np.argsort(savers, kind="stable")[-limit:])
    items, weights = items[kept], heaviest(tf_iif(counts)[kept], MAX_ITEM_TAGS)
    return ItemVectors(
        community=np.full(weights.nnz, community, np.int32),
        item=np.repeat(items.astype(np.int32), np.diff(weights.indptr)),
        tag=weights.indices.astype(np.int32),
        weight=weights.data,
    )


def _inverse_frequency(counts: Any, rows: int | np.integer[Any]) -> Floats:
    # A tag that no row holds, such as a private one, is as rare as a tag can be.
    holders = np.maximum(np.bincount(counts.indices, minlength=counts.shape[1]), 1)
    weights: Floats = np.log(max(int(rows), 1) / holders).astype(np.float32)
    return weights


def _weighted(counts: Any, tag_weights: Floats) -> Any:
    weights = tag_frequency(counts)
    weights.data *= tag_weights[weights.indices]
    return weights
