"""Turning the scores of baselines into lists."""

import numpy as np

from tagwise.core.numeric.arrays import Array, Doubles


def best(keys: Array, scores: Array, n: int) -> Array:
    """The `n` keys of highest positive score. Of equal ones the earlier come first."""
    floor = np.partition(scores, -n)[-n] if len(scores) > n else 0
    contenders = np.flatnonzero((scores > 0) & (scores >= floor))
    return np.asarray(keys[contenders[np.argsort(-scores[contenders], kind="stable")[:n]]])


def summed(keys: Array, weights: Array) -> tuple[Array, Doubles]:
    """The distinct keys, and the sum of each one's weights."""
    distinct, position = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(position, weights).astype(np.float64)


def joined(n: int, *rankings: Array) -> Array:
    """The first `n` distinct keys of these rankings, taken one after another."""
    keys = np.concatenate(rankings)
    return keys[np.sort(np.unique(keys, return_index=True)[1])[:n]]
