"""The second paper's experiments: five methods over its hit thresholds and list sizes."""

from itertools import pairwise, product

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Array, Doubles
from tagwise.evaluation.likeness import Likeness
from tagwise.evaluation.metrics import Bootstrap, estimate, f1
from tagwise.evaluation.results import HitScore, RecencyStudy
from tagwise.evaluation.trials import NO_RECENCY, RECENCY, Trials

METHODS = (RECENCY, NO_RECENCY, "community popularity", "most popular", "random")
"""In the order that the paper found, best first."""
THRESHOLDS = (None, 0.9, 0.7, 0.6, 0.5)
SIZES = (30, 40, 50, 60, 70, 80)
PAPER_THRESHOLD, PAPER_SIZE = 0.7, 70

_ROUNDING = 1e-6


def study_recency(trials: Trials, library: Library, corpus: Corpus, seed: int) -> RecencyStudy:
    lists, wanted = np.stack([trials.lists[method] for method in METHODS], axis=1), np.concatenate(trials.truth)
    likeness = Likeness(library, corpus, np.concatenate((lists[lists >= 0], wanted)))
    measured = np.array([_measure(own, truth, likeness) for own, truth in zip(lists, trials.truth, strict=True)])
    means = Bootstrap(trials.users, seed).mean(measured.reshape(len(measured), -1))
    keys = product(THRESHOLDS, METHODS, SIZES)
    scores, f1s = [], {}
    for (threshold, method, size), (precision, recall) in zip(keys, means.T.reshape(-1, 2, len(means)), strict=True):
        f1s[threshold, method, size] = both = f1(precision, recall)
        scores.append(HitScore(method, threshold, size, float(precision[0]), float(recall[0]), estimate(both)))
    findings = [
        _finding(name, {method: f1s[threshold, method, PAPER_SIZE] for method in METHODS})
        for name, threshold in (("exact hits", None), ("the paper's hits (similarity over 0.7)", PAPER_THRESHOLD))
    ]
    return RecencyStudy(len(trials.users), float(likeness.has_text(wanted).mean()), scores, findings)


def _measure(lists: Array, truth: Array, likeness: Likeness) -> Doubles:
    """One user's (precision, recall) by threshold, method and size.

    Precision counts the recommended items that match a held-out one, and recall the held-out items that are
    matched, so that ten look-alikes of one item cannot lift recall past 1.
    """
    alike = np.zeros((*lists.shape, len(truth)), np.float32)
    alike[lists >= 0] = likeness.between(lists[lists >= 0], truth)
    same, sizes = lists[:, :, None] == truth, np.array(SIZES)
    measured = []
    for threshold in THRESHOLDS:
        hits = same if threshold is None else same | (alike > threshold + _ROUNDING)
        precision = hits.any(axis=2).cumsum(axis=1)[:, sizes - 1] / sizes
        recall = np.logical_or.accumulate(hits, axis=1)[:, sizes - 1].mean(axis=2)
        measured.append(np.stack((precision, recall), axis=-1))
    return np.array(measured)


def _finding(hits: str, f1s: dict[str, Doubles]) -> str:
    holds = all(f1s[better][0] > f1s[worse][0] for better, worse in pairwise(METHODS))
    order = ", ".join(f"{method} {f1s[method][0]:.4f}" for method in sorted(METHODS, key=lambda m: -f1s[m][0]))
    gain = estimate(f1s[RECENCY] - f1s[NO_RECENCY])
    return (
        f"With {hits} the paper's order {'holds' if holds else 'does not hold'}. F1@{PAPER_SIZE}: {order}. "
        f"Recency changes it by {gain.value:+.4f} ({gain.low:+.4f} to {gain.high:+.4f})."
    )
