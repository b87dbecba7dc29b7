"""Fits the curve that turns a blend's output into a probability."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from tagwise.core.blend.layout import Layout
from tagwise.core.blend.network import BEND, Blend, Scoring
from tagwise.core.numeric.arrays import Array, Doubles
from tagwise.core.training.examples import Example

_TOP, _MOST_CASES = 5, 5000
_FIRMNESS = np.array([10.0, 30.0, 30.0])
"""The precision of a normal prior on the curve as it is, so that a few cases move it little."""
_LEAST_SLOPE = 0.1


def calibrated(blend: Blend, examples: Sequence[Example], layout: Layout, trust: float = 1.0) -> Blend:
    """By logistic regression on the top of each list, where scores are read. The curve rises, so the order stays.

    `trust` firms the prior, for a network that was fitted to cases like these.
    """
    outputs: list[Array] = [np.zeros(0)]
    labels = outputs.copy()
    for example in examples[:: 1 + len(examples) // _MOST_CASES]:
        scored = Scoring(example.evidence, layout, blend).outputs
        top = np.argsort(-scored, kind="stable")[:_TOP]
        outputs.append(scored[top] - BEND)
        labels.append(example.right[top])
    past_bend, right = np.concatenate(outputs), np.concatenate(labels)
    terms = np.column_stack((np.ones(len(right)), np.minimum(past_bend, 0), np.maximum(past_bend, 0)))

    def loss(curve: Doubles) -> tuple[float, Doubles]:
        logits, moved = terms @ curve, curve - blend.curve
        value = np.logaddexp(0, logits).sum() - right @ logits + trust * _FIRMNESS @ moved**2 / 2
        return value, (expit(logits) - right) @ terms + trust * _FIRMNESS * moved

    bounds = (None, None), (_LEAST_SLOPE, None), (_LEAST_SLOPE, None)
    return blend._replace(curve=minimize(loss, blend.curve.astype(float), jac=True, bounds=bounds).x.astype(np.float32))
