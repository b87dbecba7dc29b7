"""What stereotypes and communities share: a group's typical tags, and placing users by them."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.numeric.arrays import Array, Ints, Longs
from tagwise.core.numeric.matrices import heaviest, unit_rows

CENTROID_TAGS = 300


def sample_of(users: Longs, limit: int, seed: int) -> Longs:
    return users if len(users) <= limit else np.sort(np.random.default_rng(seed).choice(users, limit, replace=False))


def centroids_by_tag(profiles: Any, labels: Ints) -> Any:
    """Tags by groups. A column is the sum of its members' unit profiles, cut to its top tags, at unit length."""
    members = np.flatnonzero(labels >= 0)
    shape = (int(labels.max(initial=-1)) + 1, len(labels))
    membership = sp.csr_matrix((np.ones(len(members), np.float32), (labels[members], members)), shape=shape)
    sums = membership @ unit_rows(profiles)
    sums.sort_indices()
    return unit_rows(heaviest(sums, CENTROID_TAGS)).T.tocsr()


def place_the_rest(profiles: Any, labels: Ints, centroids: Any) -> Ints:
    """Put each user who has tags but no label in the group of highest cosine, or in group 0 if all are zero."""
    rest = np.flatnonzero((labels < 0) & (np.diff(profiles.indptr) > 0))
    placed = labels.copy()
    if len(rest):
        placed[rest] = (profiles[rest] @ centroids).toarray().argmax(axis=1)
    return placed


def largest_first(labels: Array) -> Ints:
    """Number the groups from 0 without gaps by falling size, so that a tie goes to the largest. -1 stays."""
    sizes = np.bincount(labels[labels >= 0])
    number = np.full(len(sizes) + 1, -1, np.int32)
    number[np.argsort(-sizes, kind="stable")] = np.arange(len(sizes))
    return number[labels]
