"""One community's TF-IIF vectors, indexed by item and by tag."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from tagwise.core.model.relabelling import Relabelling
from tagwise.core.model.stored import ItemVectors
from tagwise.core.numeric.arrays import NO_IDS, NO_WEIGHTS, Floats, Ints, Sparse, offsets
from tagwise.core.numeric.matrices import top_of, unit_rows

ITEMS_A_TAG = 200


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


NO_COMMUNITY = Community(NO_IDS, Sparse.empty(), NO_IDS, NO_WEIGHTS, np.zeros(1, np.int32), NO_IDS)


def _community_of(item: Ints, tag: Ints, weight: Floats) -> Community:
    starts = np.flatnonzero(np.diff(item, prepend=-1))
    tags, column = np.unique(tag, return_inverse=True)
    unit = unit_rows(sp.csr_matrix((weight, column, np.append(starts, len(item))), shape=(len(starts), len(tags))))
    iif = np.log(max(len(starts), 1) / np.bincount(column)).astype(np.float32)
    holders = top_of(unit.T, ITEMS_A_TAG)
    vectors = Sparse(unit.indptr.astype(np.int32), tag.copy(), unit.data)
    return Community(item[starts], vectors, tags, iif, holders.indptr.astype(np.int32), item[starts][holders.indices])


def relabelled(community: Community, relabelling: Relabelling) -> Community:
    (indptr, tags, weights), _ = relabelling.keys(community.vectors)
    return _community_of(np.repeat(community.items, np.diff(indptr)), tags, weights)


def communities_of(vectors: ItemVectors) -> list[Community]:
    bounds = offsets(np.bincount(vectors.community))
    return [_community_of(vectors.item[a:b], vectors.tag[a:b], vectors.weight[a:b]) for a, b in pairwise(bounds)]
