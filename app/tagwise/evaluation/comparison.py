"""The blend beside the baselines, over all cases and over kinds of users and answers."""

from collections.abc import Sequence

import numpy as np

from tagwise.core.numeric.arrays import Array, Doubles, Flags
from tagwise.core.training.examples import gain_at
from tagwise.evaluation import metrics
from tagwise.evaluation.metrics import Bootstrap, estimate
from tagwise.evaluation.results import Comparison, Lead, MethodScore
from tagwise.evaluation.trials import BLEND, RECENCY, RULES, Trials

EVERYONE = "all"
_MEASURES = {"tags": "F1@5", "library": "F1@5", "next tag": "Hit@3", "items": "nDCG@20", "feed": "nDCG@20"}
_KINDS = {"tags": "items", "library": "tags", "items": "items", "feed": "items"}
_OURS = (BLEND, RULES, RECENCY)


def compare(trials: Trials, task: str, split: str, seed: int) -> Comparison:
    heavy_from = int(np.median(trials.tag_counts)) + 1
    heavy = trials.tag_counts >= heavy_from
    # A slice keeps some of each case's right answers, and the cases that are left with any.
    slices: dict[str, Sequence[Flags] | Flags] = {EVERYONE: np.ones(len(heavy), np.bool_)}
    if heavy.any():
        slices |= {"light users": ~heavy, "heavy users": heavy}
    if kind := _KINDS.get(task):
        slices |= {f"known {kind}": trials.known, f"new {kind}": [~known for known in trials.known]}
    scores, headline, unmeasured = [], {}, []
    for name, kept in slices.items():
        truth = [answers[keep].ravel() for answers, keep in zip(trials.truth, kept, strict=True)]
        cases = np.flatnonzero([len(answers) for answers in truth])
        if not len(cases):
            unmeasured.append(f"{name.capitalize()} cannot be measured: no case has one.")
        elif name == "new items" and trials.new_out_of_reach:
            unmeasured.append(
                "New items cannot be measured: none had a public post or a catalogue entry to be found by."
            )
        else:
            bootstrap = Bootstrap(trials.users[cases], seed)
            for method in trials.lists:
                score, means = _score(trials, method, name, cases, [truth[case] for case in cases], bootstrap)
                scores.append(score)
                if name == EVERYONE:
                    headline[method] = means[_MEASURES[task]]
    reliability = []
    if trials.probabilities is not None:
        reliability = metrics.reliability(trials.probabilities, _hits(trials.lists[BLEND], trials.truth))
    lead, depth = _lead(headline, _MEASURES[task]), trials.lists[BLEND].shape[1]
    return Comparison(task, split, depth, heavy_from, lead, scores, reliability, [_finding(lead), *unmeasured])


def _hits(lists: Array, truth: Sequence[Array]) -> Flags:
    return np.array([(row[:, None] == answers).any(axis=1) for row, answers in zip(lists, truth, strict=True)])


def _score(
    trials: Trials, method: str, name: str, cases: Array, truth: list[Array], bootstrap: Bootstrap
) -> tuple[MethodScore, dict[str, Doubles]]:
    lists, mean = trials.lists[method][cases], bootstrap.mean
    hits, wanted, depth = _hits(lists, truth), np.array([len(answers) for answers in truth]), lists.shape[1]
    f1 = metrics.f1(mean(metrics.precision_at(hits, 5)), mean(metrics.recall_at(hits, wanted, 5)))
    ndcg = mean(np.array([gain_at(row, count, depth) for row, count in zip(hits, wanted.tolist(), strict=True)]))
    hit = mean(hits[:, :3].any(axis=1).astype(float))
    calibration = None
    # A slice that leaves out some of a case's right answers would count them as wrong.
    if (
        method == BLEND
        and trials.probabilities is not None
        and wanted.sum() == sum(len(trials.truth[c]) for c in cases)
    ):
        calibration = estimate(metrics.calibration_error(trials.probabilities[cases], hits, mean))
    score = MethodScore(
        method=method,
        cases_of=name,
        cases=len(cases),
        f1_at_5=estimate(f1),
        hit_at_3=estimate(hit),
        ndcg=estimate(ndcg),
        recall=estimate(mean(metrics.recall_at(hits, wanted, depth))),
        coverage=len(np.unique(lists[(lists >= 0)])) / max(1, trials.choices),
        calibration_error=calibration,
    )
    return score, {"F1@5": f1, "Hit@3": hit, "nDCG@20": ndcg}


def _lead(means: dict[str, Doubles], measure: str) -> Lead:
    peer = max((method for method in means if method not in _OURS), key=lambda method: means[method][0])
    ours, theirs = float(means[BLEND][0]), float(means[peer][0])
    return Lead(measure, ours, peer, theirs, ours / theirs if theirs else None, estimate(means[BLEND] - means[peer]))


def _finding(lead: Lead) -> str:
    if not (lead.blend or lead.peer_score):
        return "No method found any right answer, so these cases cannot tell them apart."
    gap = lead.difference
    verdict = "is ahead of" if gap.low > 0 else "is behind" if gap.high < 0 else "cannot be told apart from"
    return (
        f"The blend {verdict} the best peer, {lead.peer}: the difference in {lead.measure} is "
        f"{gap.value:+.3f} ({gap.low:+.3f} to {gap.high:+.3f})."
    )
