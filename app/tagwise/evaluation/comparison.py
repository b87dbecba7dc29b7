"""The blend beside the baselines, over all cases and over kinds of users and items."""

from collections.abc import Sequence

import numpy as np

from tagwise.core.numeric.arrays import Array, Doubles, Flags
from tagwise.evaluation import metrics
from tagwise.evaluation.metrics import Bootstrap, estimate
from tagwise.evaluation.results import Comparison, MethodScore
from tagwise.evaluation.trials import BLEND, Trials

EVERYONE = "all"


def compare(trials: Trials, task: str, split: str, methods: Sequence[str], depth: int, seed: int) -> Comparison:
    heavy_from = int(np.median(trials.tag_counts)) + 1
    heavy = trials.tag_counts >= heavy_from
    # A slice keeps some of each case's right answers, and the cases that are left with any.
    slices: dict[str, Sequence[Flags] | Flags] = {
        EVERYONE: np.ones(len(heavy), np.bool_),
        "light users": ~heavy,
        "heavy users": heavy,
        "known items": trials.known,
        "new items": [~known for known in trials.known],
    }
    scores, ndcgs = [], {}
    for name, kept in slices.items():
        truth = [answers[keep].ravel() for answers, keep in zip(trials.truth, kept, strict=True)]
        cases = np.flatnonzero([len(answers) for answers in truth])
        if len(cases):
            bootstrap = Bootstrap(trials.users[cases], seed)
            for method in methods:
                score, ndcg = _score(trials, method, name, cases, [truth[case] for case in cases], depth, bootstrap)
                scores.append(score)
                if name == EVERYONE:
                    ndcgs[method] = ndcg
    reliability = []
    if trials.probabilities is not None:
        reliability = metrics.reliability(trials.probabilities, _hits(trials.lists[BLEND], trials.truth))
    return Comparison(task, split, depth, heavy_from, scores, reliability, [_finding(ndcgs, depth)])


def _hits(lists: Array, truth: Sequence[Array]) -> Flags:
    return np.array([(row[:, None] == answers).any(axis=1) for row, answers in zip(lists, truth, strict=True)])


def _score(
    trials: Trials, method: str, name: str, cases: Array, truth: list[Array], depth: int, bootstrap: Bootstrap
) -> tuple[MethodScore, Doubles]:
    lists, mean = trials.lists[method][cases, :depth], bootstrap.mean
    hits, wanted = _hits(lists, truth), np.array([len(answers) for answers in truth])
    ndcg = mean(metrics.ndcg(hits, wanted))
    calibration = None
    if method == BLEND and trials.probabilities is not None:
        calibration = estimate(metrics.calibration_error(trials.probabilities[cases], hits, mean))
    score = MethodScore(
        method=method,
        cases_of=name,
        cases=len(cases),
        f1_at_5=estimate(metrics.f1(mean(metrics.precision_at(hits, 5)), mean(metrics.recall_at(hits, wanted, 5)))),
        ndcg=estimate(ndcg),
        recall=estimate(mean(metrics.recall_at(hits, wanted, depth))),
        coverage=len(np.unique(lists[lists >= 0])) / max(1, trials.choices),
        calibration_error=calibration,
    )
    return score, ndcg


def _finding(ndcgs: dict[str, Doubles], depth: int) -> str:
    rival = max((method for method in ndcgs if method != BLEND), key=lambda method: ndcgs[method][0])
    lead = estimate(ndcgs[BLEND] - ndcgs[rival])
    verdict = "is ahead of" if lead.low > 0 else "is behind" if lead.high < 0 else "cannot be told apart from"
    return (
        f"The blend {verdict} the best other method, {rival}: the difference in nDCG@{depth} is "
        f"{lead.value:+.3f} ({lead.low:+.3f} to {lead.high:+.3f})."
    )
