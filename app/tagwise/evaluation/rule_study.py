"""The first paper's experiments: rules at each granularity under 3-fold cross-validation."""

from collections.abc import Callable
from itertools import pairwise, product

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.model.granularity import GRANULARITIES, Granularity
from tagwise.core.model.options import TrainingOptions
from tagwise.core.numeric.arrays import Array, Ints, Longs
from tagwise.core.numeric.shards import Runner
from tagwise.core.training.stereotypes import find_stereotypes
from tagwise.evaluation.crossvalidation import cross_validate
from tagwise.evaluation.peers.ranking import best
from tagwise.evaluation.results import Group, RuleScore, RuleStudy, Thresholds

HEAVIEST = 5
MIN_FIRED = 50
STRICT, NONE = Thresholds(0.01, 0.8), Thresholds(0.0, 0.0)
PAPER = (Thresholds(0.001, 0.5), Thresholds(0.01, 0.5), Thresholds(0.001, 0.8), STRICT)
SETTINGS = (*PAPER, NONE)
"""Tagwise serves with no thresholds by default."""
TAG_COUNTS = (1, 10, 30, 100, 300, 1000, 3000)


def study_rules(
    library: Library, corpus: Corpus, options: TrainingOptions, run: Runner, progress: Callable[[float], None]
) -> RuleStudy:
    found = find_stereotypes(corpus.public.user_tags, options.stereotypes, options.seed)
    outcomes, of_stereotypes = cross_validate(corpus, found, SETTINGS, options.seed, run, progress)
    counts = library.tag_counts[: corpus.user_limit]

    def scores(groups: dict[str, Array], levels: tuple[Granularity, ...], *settings: Thresholds) -> list[RuleScore]:
        rows = product(settings, groups.items(), levels)
        return [_score(outcomes[level, at][users], level, at, name) for at, (name, users), level in rows]

    stereotypes = {f"stereotype {number}": np.flatnonzero(found.labels == number) for number in range(found.count)}
    heaviest = {library.users.name(user): np.array([user]) for user in best(np.arange(len(counts)), counts, HEAVIEST)}
    overall = scores({"all users": np.flatnonzero(counts)}, GRANULARITIES, *SETTINGS)
    by_tag_count = scores(_usage_levels(counts), GRANULARITIES, STRICT, NONE)
    steps = np.unique(np.geomspace(1, counts.max(), 60).round().astype(np.int64))
    return RuleStudy(
        overall=overall,
        by_stereotype=[
            _score(of_stereotypes[at][[number]], "stereotype", at, name)
            for at, (number, name) in product(SETTINGS, enumerate(stereotypes))
        ],
        by_heavy_user=scores(heaviest, ("individual",), *SETTINGS),
        by_tag_count=by_tag_count,
        stereotypes=[
            Group(name, len(users), float(counts[users].mean()), _top_tags(library, corpus, users))
            for name, users in stereotypes.items()
        ],
        heavy_users=[Group(name, 1, float(counts[users[0]])) for name, users in heaviest.items()],
        usage=[(int(step), float(np.mean(counts[counts > 0] >= step))) for step in steps],
        linkage=found.linkage.tolist(),
        findings=[_precision_finding(overall), _usage_finding(by_tag_count)],
    )


def _score(outcomes: Longs, level: Granularity, at: Thresholds, group: str) -> RuleScore:
    tags, fired, correct = outcomes.sum(axis=0).tolist()
    ratios = (part / whole if whole else None for part, whole in ((correct, fired), (correct, tags), (fired, tags)))
    return RuleScore(level, at.support, at.confidence, group, tags, fired, correct, *ratios)


def _usage_levels(counts: Ints) -> dict[str, Array]:
    levels = {f"{low:,}–{high - 1:,}": (counts >= low) & (counts < high) for low, high in pairwise(TAG_COUNTS)}
    levels[f"{TAG_COUNTS[-1]:,}+"] = counts >= TAG_COUNTS[-1]
    return {name: np.flatnonzero(users) for name, users in levels.items() if users.any()}


def _top_tags(library: Library, corpus: Corpus, users: Array) -> list[str]:
    uses = np.asarray(corpus.public.user_tags[users].sum(axis=0)).ravel()
    return [library.vocabulary.spell(tag, -1) for tag in best(np.arange(len(uses)), uses, 3)]


def scores_at(scores: list[RuleScore], at: Thresholds) -> list[RuleScore]:
    return [score for score in scores if (score.support, score.confidence) == at]


def _precision_finding(overall: list[RuleScore]) -> str:
    claim = "The paper's CP/RF rises with granularity: 27%, 41% and 57% at 1% support and 80% confidence."
    rises, figures = [], []
    for at in PAPER:
        scores = scores_at(overall, at)
        if all(score.fired >= MIN_FIRED for score in scores):
            ratios = [score.correct / score.fired for score in scores]
            rises.append(all(coarser < finer for coarser, finer in pairwise(ratios)))
            figures.append(", ".join(f"{ratio:.0%}" for ratio in ratios) + f" at ({at.text})")
    if not rises:
        return f"{claim} That cannot be checked here: at each of its settings, some granularity hardly ever fires."
    return (
        f"{claim} Here all three fire {MIN_FIRED} times or more at {len(rises)} of its four settings, "
        f"and CP/RF rises at {sum(rises)} of those: {'; '.join(figures)}."
    )


def _usage_finding(by_tag_count: list[RuleScore]) -> str:
    scores = scores_at(by_tag_count, NONE)
    winners = [
        max((score for score in scores if score.group == group), key=lambda score: score.correct)
        for group in dict.fromkeys(score.group for score in scores if score.correct)
    ]
    ranks = [GRANULARITIES.index(winner.granularity) for winner in winners]
    if len(ranks) < 2:
        return "There are too few levels of usage here to check whether heavier users gain from finer rules."
    verdict = "holds" if ranks == sorted(ranks) and ranks[0] < ranks[-1] else "does not hold throughout"
    figures = ", ".join(f"{winner.granularity} at {winner.group}" for winner in winners)
    return f"The claim that heavier users gain from finer rules {verdict}. The best CP/T with no thresholds: {figures}."
