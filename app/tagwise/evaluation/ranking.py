"""Turning the scores of baselines into lists."""

import numpy as np

from tagwise.core.numeric.arrays import Array


def best(keys: Array, scores: Array, n: int) -> Array:
    """The `n` keys of highest positive score. Of equal ones the earlier come first."""
    floor = np.partition(scores, -n)[-n] if len(scores) > n else 0
    contenders = np.flatnonzero((scores > 0) & (scores >= floor))
    return np.asarray(keys[contenders[np.argsort(-scores[contenders], kind="stable")[:n]]])


def joined(n: int, *rankings: Array) -> Array:
    """The first `n` distinct keys of these rankings, taken one after another."""
    keys = np.concatenate(rankings)
    return keys[np.sort(np.unique(keys, return_index=True)[1])[:n]]
