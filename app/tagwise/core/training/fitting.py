"""Fits a blend to examples, and keeps it only if it holds up on examples that it has not seen."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from tagwise.core.arrays import Doubles
from tagwise.core.blend.network import Blend, Scoring, built_in_sum
from tagwise.core.blend.signals import Layout
from tagwise.core.training.descent import fit_network
from tagwise.core.training.examples import Example, gain_at

LEAST_TO_FIT, LEAST_TO_CALIBRATE = 400, 30
"""Numbers of right answers on shortlists."""
_CHECKED_ONE_IN = 8
_CALIBRATED_ON = 10


class Fit(NamedTuple):
    blend: Blend
    quality: dict[str, Any]
    note: str | None


def _calibrated(examples: Sequence[Example], layout: Layout[Any]) -> Blend:
    sums = built_in_sum(np.concatenate([example.evidence[:_CALIBRATED_ON] for example in examples]), layout)
    right = np.concatenate([example.right[:_CALIBRATED_ON] for example in examples])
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
