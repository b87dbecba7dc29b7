"""Accuracy of ranked lists, and how sure we can be of it."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from tagwise.core.numeric.arrays import Array, Doubles, Flags
from tagwise.evaluation.results import Estimate, ReliabilityBin

RESAMPLES = 1000
MIN_USERS = 10
BINS = 10


def f1(precision: Array, recall: Array) -> Doubles:
    """F1 = 2 P R / (P + R), and 0 where both are"""
    return np.asarray(2 * precision * recall / np.maximum(precision + recall, np.finfo(float).tiny))


def precision_at(hits: Flags, size: int) -> Doubles:
    """Hits among the first `size`, over `size`: a short list earns nothing for its gaps. One row a case."""
    return np.asarray(hits[:, :size].sum(axis=1) / size)


def recall_at(hits: Flags, wanted: Array, size: int) -> Doubles:
    """Hits among the first `size`, over the number of right answers"""
    return np.asarray(hits[:, :size].sum(axis=1) / wanted)


class Bootstrap:
    """Means over the cases: first as they are, then in each resample. Figures that share one can be subtracted.

    A user's cases resemble each other, so whole users are drawn, unless there are too few to draw from.
    """

    def __init__(self, users: Array, seed: int) -> None:
        distinct, unit = np.unique(users, return_inverse=True)
        if len(distinct) < MIN_USERS:
            unit = np.arange(len(users))
        self._cases = sp.csr_matrix((np.ones(len(unit)), (unit, np.arange(len(unit)))))
        units = self._cases.shape[0]
        drawn = np.random.default_rng(seed).multinomial(units, np.full(units, 1 / units), RESAMPLES)
        weights = np.vstack((np.ones(units), drawn))
        self._weights = weights / (weights @ np.bincount(unit))[:, None]

    def mean(self, values: Array) -> Doubles:
        return np.asarray(self._weights @ (self._cases @ values))


def estimate(means: Doubles) -> Estimate:
    """A figure that was computed from a bootstrap's means, with its percentile interval."""
    low, high = np.percentile(means[1:], (2.5, 97.5))
    return Estimate(float(means[0]), float(low), float(high))


def calibration_error(scores: Doubles, hits: Flags, mean: Callable[[Array], Doubles]) -> Doubles:
    """ECE = Σ over ten bins of score |Σ score - Σ hit| / suggestions. A score is NaN where a list was short."""
    given = ~np.isnan(scores)
    gaps = np.zeros((len(scores), BINS))
    np.add.at(gaps, (np.nonzero(given)[0], _bin(scores[given])), scores[given] - hits[given])
    return np.asarray(np.abs(mean(gaps)).sum(axis=-1) / np.maximum(mean(given.sum(axis=1)), np.finfo(float).tiny))


def reliability(scores: Doubles, hits: Flags) -> list[ReliabilityBin]:
    given = ~np.isnan(scores)
    claimed, right = scores[given], hits[given]
    bins = (_bin(claimed) == number for number in range(BINS))
    return [ReliabilityBin(float(claimed[b].mean()), float(right[b].mean()), int(b.sum())) for b in bins if b.any()]


def _bin(scores: Doubles) -> Array:
    return np.clip((scores * BINS).astype(np.int64), 0, BINS - 1)
