"""Fits a blend to examples, and keeps it only if it beats the built-in one on examples that it has not seen."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tagwise.core.blend.layout import Layout
from tagwise.core.blend.network import Blend, Scoring
from tagwise.core.items.signals import LAYOUT as ITEM_LAYOUT
from tagwise.core.numeric.arrays import Doubles
from tagwise.core.tags.shipped import shipped_blend
from tagwise.core.tags.signals import LAYOUT as TAG_LAYOUT
from tagwise.core.training.calibration import calibrated
from tagwise.core.training.examples import Example, gain_at
from tagwise.core.training.networks import fit_probabilities, fit_ranking

LEAST_TO_FIT = 400
"""Right answers on shortlists, and as many wrong ones."""
_CHECKED_ONE_IN, _MOST_CHECKED = 8, 400
_CLEARLY = 2.5
"""Standard errors. The cases kept aside are few, and a lower bar throws good blends away by chance."""


class Fit(NamedTuple):
    blend: Blend
    quality: dict[str, Any]
    note: str | None


class _Task(NamedTuple):
    what: str
    layout: Layout
    k: int
    """The list length at which quality is measured."""
    built_in: Blend
    fit: Callable[[Sequence[Example]], Blend]
    probabilities: bool


class _Outcome(NamedTuple):
    gains: Doubles
    """Each example's nDCG."""
    log_loss: float


def outcome_of(blend: Blend, examples: Sequence[Example], layout: Layout, k: int) -> _Outcome:
    gains, log_loss = [], 0.0
    for example in examples:
        scores = Scoring(example.evidence, layout, blend).scores
        log_loss -= float(np.log(np.where(example.right, scores, 1 - scores) + 1e-6).sum())
        if example.wanted:
            gains.append(gain_at(example.right[np.argsort(-scores, kind="stable")], example.wanted, k))
    return _Outcome(np.array(gains), log_loss)


def _beats(fitted: _Outcome, built_in: _Outcome, probabilities: bool) -> bool:
    """Its order is not clearly worse, and where scores are probabilities, they foretell the cases better."""
    ahead = fitted.gains - built_in.gains
    in_order = ahead.mean() >= -_CLEARLY * ahead.std() / np.sqrt(len(ahead))
    return bool(in_order and (fitted.log_loss < built_in.log_loss or not probabilities))


def _fit(examples: Sequence[Example], task: _Task, seed: int) -> Fit:
    layout, observed = task.layout, [example for example in examples if example.observed and example.whole]
    groups = np.unique([example.group for example in observed])
    checked = min(math.ceil(len({example.group for example in examples}) / _CHECKED_ONE_IN), _MOST_CHECKED)
    aside = set(np.random.default_rng(seed).permutation(groups)[:checked].tolist())
    fitting = [example for example in examples if example.group not in aside]
    unseen = [example for example in observed if example.group in aside]
    built_in = calibrated(task.built_in, observed, layout)
    plain = outcome_of(built_in, unseen, layout, task.k)
    quality: dict[str, Any] = {"weights": "built-in", "cases": len(plain.gains), "measure": f"nDCG@{task.k}"}
    if len(plain.gains):
        quality["built_in"] = round(float(plain.gains.mean()), 4)
    labels = np.concatenate([[], *(example.right for example in fitting if example.observed)])
    if not len(plain.gains) or min(labels.sum(), (1 - labels).sum()) < LEAST_TO_FIT:
        note = f"Too few held-out posts to fit the blend for {task.what}; built-in weights serve."
        return Fit(built_in, quality, note)
    network = task.fit(fitting)
    own = outcome_of(network, unseen, layout, task.k)
    quality["fitted"] = round(float(own.gains.mean()), 4)
    if not _beats(own, plain, task.probabilities):
        note = (
            f"The fitted blend for {task.what} did worse than the built-in weights on held-out posts, so those serve."
        )
        return Fit(built_in, quality, note)
    if not task.probabilities:
        network = task.fit(examples)  # Its lists are few enough for the last eighth to matter, and no curve needs them.
    return Fit(calibrated(network, unseen, layout, trust=30), quality | {"weights": "fitted"}, None)


def fit_tag_blend(examples: Sequence[Example], seed: int) -> Fit:
    def fit(fitting: Sequence[Example]) -> Blend:
        return fit_probabilities(fitting, TAG_LAYOUT, shipped_blend(), seed)

    return _fit(examples, _Task("tags", TAG_LAYOUT, 5, shipped_blend(), fit, probabilities=True), seed)


def fit_item_blend(examples: Sequence[Example], seed: int) -> Fit:
    def fit(fitting: Sequence[Example]) -> Blend:
        return fit_ranking(fitting, ITEM_LAYOUT, seed)

    return _fit(examples, _Task("items", ITEM_LAYOUT, 20, Blend.built_in(), fit, probabilities=False), seed)
