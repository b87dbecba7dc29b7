"""Fits a blend to examples, and keeps it only if it holds up on examples that it has not seen."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from tagwise.core.arrays import Doubles, Flags, Floats
from tagwise.core.blend.network import Blend, Scoring, built_in_sum, inputs_of
from tagwise.core.blend.signals import Layout
from tagwise.core.training.examples import Example, gain_at

LEAST_TO_FIT, LEAST_TO_CALIBRATE = 400, 30
"""Numbers of right answers on shortlists."""
_CHECKED_ONE_IN = 8
_HIDDEN = (64, 32)
_PASSES = 10
_SURE_TO_KEEP = 10


class Fit(NamedTuple):
    blend: Blend
    quality: dict[str, Any]
    note: str | None


def _thinned(examples: Sequence[Example], keep: float, random: np.random.Generator) -> tuple[Floats, Flags, Floats]:
    """Unpromising wrong answers teach little, so a share of them stands for all."""
    evidence, right, weights = [], [], []
    for example in examples:
        sure = example.right | (np.arange(len(example.right)) < _SURE_TO_KEEP)
        kept = sure | (random.random(len(sure)) < keep)
        evidence.append(example.evidence[kept])
        right.append(example.right[kept])
        weights.append(np.where(sure[kept], 1, 1 / keep))
    return np.concatenate(evidence), np.concatenate(right), np.concatenate(weights).astype(np.float32)


def fit_network(examples: Sequence[Example], layout: Layout[Any], seed: int) -> Blend:
    random = np.random.default_rng(seed)
    evidence, right, weights = _thinned(examples, 0.3, random)
    inputs = inputs_of(evidence, layout)
    mean, spread = inputs.mean(0), inputs.std(0) + np.float32(0.05)
    inputs -= mean
    inputs /= spread
    batch = int(np.clip(len(inputs) // 300, 32, 512))
    network = MLPClassifier(
        _HIDDEN, alpha=PENALTY * batch / right.sum(), batch_size=batch, learning_rate_init=3e-3, random_state=seed
    )
    late = []
    for done in range(_PASSES):
        network.partial_fit(inputs, right, sample_weight=weights, classes=[False, True])
        if done >= _PASSES // 3:
            late.append([layer.copy() for layer in (*network.coefs_, *network.intercepts_)])
    # The mean of the later passes lies nearer the optimum than any one of them.
    first, second, output, first_bias, second_bias, output_bias = (
        np.mean(layer, 0) for layer in zip(*late, strict=True)
    )
    layers = (
        first / spread[:, None],
        first_bias - (mean / spread) @ first,
        second,
        second_bias,
        output[:, 0],
        output_bias,
    )
    return Blend(*(np.ascontiguousarray(layer, np.float32) for layer in layers))


PENALTY = 3.0


def _calibrated(examples: Sequence[Example], layout: Layout[Any]) -> Blend:
    sums = built_in_sum(np.concatenate([example.evidence[:_SURE_TO_KEEP] for example in examples]), layout)
    right = np.concatenate([example.right[:_SURE_TO_KEEP] for example in examples])
    if min(right.sum(), (~right).sum()) < LEAST_TO_CALIBRATE:
        return Blend.built_in()
    line = LogisticRegression().fit(sums, right)
    return Blend.built_in(line.coef_[0, 0], line.intercept_[0]) if line.coef_[0, 0] > 0.1 else Blend.built_in()


def gains(examples: Sequence[Example], layout: Layout[Any], blend: Blend, k: int) -> Doubles:
    ranked = ((np.argsort(-Scoring(each.evidence, layout, blend).scores, kind="stable"), each) for each in examples)
    return np.array([gain_at(each.right[order], each.wanted, k) for order, each in ranked])


def fit_blend(examples: Sequence[Example], layout: Layout[Any], k: int, what: str, seed: int) -> Fit:
    """`k` is the list length at which quality is measured, and `what` names the answers in the note."""
    groups = np.unique([example.group for example in examples])
    aside = set(np.random.default_rng(seed).permutation(groups)[::_CHECKED_ONE_IN].tolist())
    fitting = [example for example in examples if example.group not in aside]
    checking = [example for example in examples if example.group in aside and example.wanted]
    right = sum(int(example.right.sum()) for example in fitting)
    built_in = _calibrated(examples, layout) if examples else Blend.built_in()
    quality: dict[str, Any] = {"weights": "built-in", "cases": len(checking), "measure": f"nDCG@{k}"}
    if checking:
        plain = gains(checking, layout, built_in, k)
        quality["built_in"] = round(float(plain.mean()), 4)
    if not checking or min(right, sum(len(example.right) for example in fitting) - right) < LEAST_TO_FIT:
        return Fit(built_in, quality, f"Too few held-out posts to fit the blend for {what}; built-in weights serve.")
    network = fit_network(fitting, layout, seed)
    ahead = gains(checking, layout, network, k) - plain
    quality["fitted"] = round(float(plain.mean() + ahead.mean()), 4)
    if not ahead.mean() >= -ahead.std() / np.sqrt(len(ahead)):
        worse = (
            f"did worse than the built-in weights on held-out posts ({quality['fitted']} against {quality['built_in']})"
        )
        return Fit(built_in, quality, f"The fitted blend for {what} {worse}; built-in weights serve.")
    return Fit(network, quality | {"weights": "fitted"}, None)
