"""A mixture of spherical Gaussians, fitted by expectation and maximisation from a k-means start."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.special import logsumexp

from tagwise.core.numeric.arrays import Doubles, Longs

MIN_VARIANCE = 0.01
"""Equal points would otherwise each earn a component of no width."""
_MOST_ROUNDS, _LEAST_GAIN = 30, 0.01


class Mixture(NamedTuple):
    shares: Doubles
    means: Doubles
    variances: Doubles

    def log_joint(self, points: Doubles) -> Doubles:
        """log(share × density), points by components"""
        squares = (points**2).sum(axis=1)[:, None] - 2 * points @ self.means.T + (self.means**2).sum(axis=1)
        density = -(squares / self.variances + points.shape[1] * np.log(2 * np.pi * self.variances)) / 2
        return np.asarray(np.log(self.shares) + density)

    def labels(self, points: Doubles) -> Longs:
        return np.asarray(self.log_joint(points).argmax(axis=1))

    def bic(self, points: Doubles) -> float:
        """The Bayesian information criterion: lower is better."""
        parameters = self.means.size + 2 * len(self.shares) - 1
        return float(parameters * np.log(len(points)) - 2 * logsumexp(self.log_joint(points), axis=1).sum())


def fit_mixture(points: Doubles, count: int, seed: int) -> Mixture:
    count = min(count, len(np.unique(points.round(6), axis=0)))
    with warnings.catch_warnings(action="ignore"):  # A cluster that ends up empty does no harm.
        nearest = kmeans2(points, count, minit="++", seed=seed)[1]
    mixture, before = _maximised(points, np.eye(count)[nearest]), -np.inf
    for _ in range(_MOST_ROUNDS):
        joint = mixture.log_joint(points)
        likelihood = logsumexp(joint, axis=1, keepdims=True)
        mixture = _maximised(points, np.exp(joint - likelihood))
        if likelihood.mean() - before < _LEAST_GAIN:
            break
        before = likelihood.mean()
    return mixture


def _maximised(points: Doubles, membership: Doubles) -> Mixture:
    sizes = membership.sum(axis=0) + 1e-12
    means = membership.T @ points / sizes[:, None]
    variances = (membership.T @ points**2 / sizes[:, None] - means**2).mean(axis=1) + MIN_VARIANCE
    return Mixture(sizes / len(points), means, variances)
