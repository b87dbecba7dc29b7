"""The second paper's communities: E-M clusters of users' TF-IUF vectors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from tagwise.core.numeric.arrays import Doubles, Ints, Longs, Sparse
from tagwise.core.numeric.matrices import leading_axes, unit_rows
from tagwise.core.training.centroids import centroids_by_tag, largest_first, place_the_rest, sample_of
from tagwise.core.training.mixture import Mixture, fit_mixture

MIN_MEMBERS = 5
MAX_CLUSTERED = 10_000
DIMENSIONS = 24
COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32)
"""The numbers of communities that are tried, until three in a row fit no better."""

_PATIENCE = 3
_SLACK = 0.15


@dataclass(frozen=True)
class Communities:
    labels: Ints
    """Each user's community, or -1 with no public tags."""
    centroids: Sparse
    """For each tag, (community, weight). The argmax of a TF-IUF vector times these is the nearest community."""

    @property
    def count(self) -> int:
        return int(self.labels.max(initial=-1)) + 1


def find_communities(vectors: Any, count: int | None, seed: int) -> Communities:
    """Cluster users by their TF-IUF vectors. Members of a cluster of under five move to the nearest one left.

    A stored zero counts as a public tag: it is the weight of a tag that everybody uses.
    """
    unit = unit_rows(vectors)
    users = np.flatnonzero(np.asarray(unit.sum(axis=1)).ravel() > 0)
    labels = np.full(vectors.shape[0], -1, np.int32)
    if len(users) >= 2 * MIN_MEMBERS:
        # One thread adds in one order, so the seed alone decides the result. At these sizes it is faster too.
        with threadpool_limits(1):
            sample = sample_of(np.arange(len(users)), MAX_CLUSTERED, seed)
            points = _reduced(unit[users], sample, seed)
            found = _best_mixture(points[sample], count, seed).labels(points)
        labels[users] = np.where(np.bincount(found)[found] >= MIN_MEMBERS, found, -1)
    if not (labels >= 0).any():
        labels[np.diff(vectors.indptr) > 0] = 0
    labels = largest_first(labels)
    centroids = centroids_by_tag(unit, labels)
    return Communities(place_the_rest(unit, labels, centroids), Sparse.of(centroids))


def _reduced(unit: Any, sample: Longs, seed: int) -> Doubles:
    """Project on the sample's leading singular vectors, which keeps the cosines of Eq. 4 as well as any few can."""
    unit = unit[:, np.unique(unit[sample].indices)]
    points = (unit @ leading_axes(unit[sample], DIMENSIONS, seed)[0]).astype(np.float64)
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True).clip(1e-12))


def _best_mixture(points: Doubles, count: int | None, seed: int) -> Mixture:
    """The mixture of `count` Gaussians, or else the smallest with most of the possible gain in BIC."""
    most = len(points) // MIN_MEMBERS
    if count:
        return fit_mixture(points, min(count, most), seed)
    mixtures, scores = [], []
    for candidate in (candidate for candidate in COUNTS if candidate <= most):
        mixtures.append(fit_mixture(points, candidate, seed))
        scores.append(mixtures[-1].bic(points))
        if len(scores) - np.argmin(scores) > _PATIENCE:
            break
    # Real groups are not Gaussian, so further components always gain a little by cutting one up.
    enough = min(scores) + _SLACK * (scores[0] - min(scores))
    return next(mixture for mixture, score in zip(mixtures, scores, strict=True) if score <= enough)
