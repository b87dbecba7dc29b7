"""The first paper's stereotypes: users clustered by the interests that they share with every other user."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from tagwise.core.numeric.arrays import Doubles, Ints, Sparse
from tagwise.core.training.centroids import centroids_by_tag, largest_first, place_the_rest, sample_of

INTEREST_USES = 20
MAX_CLUSTERED = 2000
MAX_STEREOTYPES = 16
USERS_PER_STEREOTYPE = 5
MIN_VARIANCE_EXPLAINED = 0.01


@dataclass(frozen=True)
class Stereotypes:
    labels: Ints
    """Each user's stereotype, or -1 with no public tags."""
    centroids: Sparse
    """For each tag, (stereotype, weight). The argmax of tag counts times these is the nearest stereotype."""
    linkage: Doubles
    """Ward's merges of the clustered users, in scipy's layout. It names no user."""

    @property
    def count(self) -> int:
        return int(self.labels.max(initial=-1)) + 1


def find_stereotypes(public_user_tags: Any, count: int | None, seed: int) -> Stereotypes:
    """Cluster the users who have interests, or a sample of them, and place the others by their tag counts.

    There may be fewer than `count` stereotypes: users with equal vectors are never parted.
    """
    interests = interest_sets(public_user_tags)
    clustered = sample_of(np.flatnonzero(np.diff(interests.indptr)), MAX_CLUSTERED, seed)
    labels = np.full(public_user_tags.shape[0], -1, np.int32)
    if len(clustered) < 2:
        linkage = np.zeros((0, 4))
        labels[np.diff(public_user_tags.indptr) > 0] = 0
    else:
        linkage = _ward(shared_interests(interests[clustered]))
        labels[clustered] = largest_first(hierarchy.fcluster(linkage, count or natural_count(linkage), "maxclust"))
    centroids = centroids_by_tag(public_user_tags, labels)
    return Stereotypes(place_the_rest(public_user_tags, labels, centroids), Sparse.of(centroids), linkage)


def interest_sets(user_tags: Any) -> Any:
    """I(user) = {tag : the user wrote it 20 times or more}"""
    return (user_tags >= INTEREST_USES).astype(np.float64)


def shared_interests(interests: Any) -> Doubles:
    """S(u, v) = |I(u) ∩ I(v)|"""
    shared: Doubles = (interests @ interests.T).toarray()
    return shared


def natural_count(linkage: Doubles) -> int:
    """One more than the splits that each explain 1% of the variance. A Ward merge at height h adds h² / 2 of it."""
    variance = np.square(linkage[:, 2])
    splits = int(np.count_nonzero(variance > MIN_VARIANCE_EXPLAINED * variance.sum()))
    return min(splits + 1, MAX_STEREOTYPES, max(2, (len(linkage) + 1) // USERS_PER_STEREOTYPE))


def _ward(vectors: Doubles) -> Doubles:
    # |u - v|² = |u|² + |v|² - 2 u·v is one fast matrix product, and exact here, since the entries are whole numbers.
    products = vectors @ vectors.T
    squares = products.diagonal()
    distances = np.sqrt(squareform(squares[:, None] + squares - 2 * products, checks=False))
    linkage: Doubles = hierarchy.linkage(distances, "ward")
    return linkage
