"""The chance that a phrase becomes a tag, by logistic regression. `scripts/fit_new_tags.py` fits the weights."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagwise.core.numeric.arrays import Array, Floats

WEIGHTS = Path(__file__).with_name("shipped.npz")
SHORTLIST = 6
"""So many phrases are then compared with the page in meaning."""
LEAST_SCORE = 0.005


class Weights(NamedTuple):
    by_words: Floats
    by_meaning: Floats
    """For the same features, followed by those of `with_meaning`."""


@cache
def shipped() -> Weights:
    with np.load(WEIGHTS) as arrays:
        return Weights(**arrays)


def chances(features: Floats, weights: Floats) -> Array:
    return 1 / (1 + np.exp(-(features * weights).sum(1, np.float64)))  # type: ignore[no-any-return]


def shortlist(features: Floats, weights: Floats) -> Array:
    """The positions of the likeliest phrases, best first."""
    scores = chances(features, weights)
    top = np.argsort(-scores, kind="stable")[:SHORTLIST]
    return top[scores[top] >= LEAST_SCORE]


def with_meaning(features: Floats, cosines: Floats) -> Floats:
    """Add each phrase's cosine to the page, its square, and how far it falls short of the best."""
    return np.column_stack((features, 3 * cosines, 3 * cosines**2, 3 * (cosines - cosines.max())))
