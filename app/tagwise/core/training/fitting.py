"""Fits a blend to examples, and keeps it only if it holds up on examples that it has not seen."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from tagwise.core.blend.layout import Layout
from tagwise.core.blend.network import BEND, Blend, Scoring
from tagwise.core.numeric.arrays import Doubles
from tagwise.core.training.descent import fit_network
from tagwise.core.training.examples import Example, gain_at

LEAST_TO_FIT, LEAST_TO_CALIBRATE = 400, 30
"""Numbers of right answers on shortlists."""
_CHECKED_ONE_IN = 8
_CLEARLY = 2.5
"""Standard errors. The cases kept aside are few, and a lower bar throws good blends away by chance."""
_CALIBRATED_ON, _CALIBRATING_CASES = 5, 5000


class Fit(NamedTuple):
    blend: Blend
    quality: dict[str, Any]
    note: str | None


def _calibrated(blend: Blend, examples: Sequence[Example], layout: Layout) -> Blend:
    """Fit the curve on the top of each list, where scores are read. It rises, so the order stays as it is."""
    outputs, right = [np.zeros(0, np.float32)], [np.zeros(0, np.bool_)]
    for example in examples[:: 1 + len(examples) // _CALIBRATING_CASES]:
        scored = Scoring(example.evidence, layout, blend).outputs
        top = np.argsort(-scored, kind="stable")[:_CALIBRATED_ON]
        outputs.append(scored[top])
        right.append(example.right[top])
    past_bend, labels = np.concatenate(outputs) - BEND, np.concatenate(right)
    if min(labels.sum(), (~labels).sum()) < LEAST_TO_CALIBRATE:
        return blend
    line = LogisticRegression().fit(np.column_stack((past_bend, np.maximum(past_bend, 0))), labels)
    curve = np.array([line.intercept_[0], *np.cumsum(line.coef_[0])], np.float32)
    return blend._replace(curve=curve) if curve[1:].min() > 0.1 else blend


def gains(examples: Sequence[Example], layout: Layout, blend: Blend, k: int) -> Doubles:
    ranked = ((np.argsort(-Scoring(each.evidence, layout, blend).scores, kind="stable"), each) for each in examples)
    return np.array([gain_at(each.right[order], each.wanted, k) for order, each in ranked])


def fit_blend(examples: Sequence[Example], layout: Layout, k: int, what: Literal["tags", "items"], seed: int) -> Fit:
    """`k` is the list length at which quality is measured."""
    groups = np.unique([example.group for example in examples])
    aside = set(np.random.default_rng(seed).permutation(groups)[::_CHECKED_ONE_IN].tolist())
    fitting = [example for example in examples if example.group not in aside]
    unseen = [example for example in examples if example.group in aside]
    checking = [example for example in unseen if example.wanted]
    right = sum(int(example.right.sum()) for example in fitting)
    built_in = _calibrated(Blend.built_in(), examples, layout)
    quality: dict[str, Any] = {"weights": "built-in", "cases": len(checking), "measure": f"nDCG@{k}"}
    if checking:
        plain = gains(checking, layout, built_in, k)
        quality["built_in"] = round(float(plain.mean()), 4)
    if not checking or min(right, sum(len(example.right) for example in fitting) - right) < LEAST_TO_FIT:
        return Fit(built_in, quality, f"Too few held-out posts to fit the blend for {what}; built-in weights serve.")
    network = fit_network(fitting, layout, seed, order_only=what == "items")
    ahead = gains(checking, layout, network, k) - plain
    quality["fitted"] = round(float(plain.mean() + ahead.mean()), 4)
    if not ahead.mean() >= -_CLEARLY * ahead.std() / np.sqrt(len(ahead)):
        worse = (
            f"did worse than the built-in weights on held-out posts ({quality['fitted']} against {quality['built_in']})"
        )
        return Fit(built_in, quality, f"The fitted blend for {what} {worse}; built-in weights serve.")
    return Fit(_calibrated(network, unseen, layout), quality | {"weights": "fitted"}, None)
