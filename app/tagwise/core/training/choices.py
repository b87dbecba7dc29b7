"""The papers' open settings, chosen on held-out posts: where users change granularity, and alpha."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from tagwise.core.items.ranking import ItemRanker, Page
from tagwise.core.library.library import Library
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.state import State
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.tags.backoff import rank_by_rules
from tagwise.core.tags.context import TagContext, case_of
from tagwise.core.tags.limits import TagLimits
from tagwise.core.training.examples import gain_at
from tagwise.core.training.holdout import Holdout
from tagwise.core.training.item_examples import by_user

ALPHAS = (0.5, 0.7, 0.3, 0.9)
_QUANTILES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_MAX_CASES, _MAX_USERS = 1500, 150
_FEW_USERS = 10


class Choices(NamedTuple):
    stereotype_from: int = 20
    individual_from: int = 200
    alpha: float = 0.5


def _hits_by_level(state: State, whole: Library, holdout: Holdout, seed: int) -> tuple[Array, Array]:
    """For some held-out posts: the user's tag count, and whether each level's rules give a hit in three."""
    random = np.random.default_rng(seed)
    posts = holdout.posts[holdout.quizzed]
    counts, hits = [], []
    for post in random.permutation(posts[whole.posts.tags.lengths()[posts] > 1])[:_MAX_CASES].tolist():
        tags = whole.posts.tags[post].tolist()
        case = case_of(whole, post, [tags[random.integers(len(tags))]], with_item=False)
        context = TagContext.of(state.library, state.model, case)
        limits = TagLimits(whole.lexicon.skeleton[case.chosen])
        levels = (context._replace(standing=context.standing._replace(level=level)) for level in range(3))
        counts.append(state.library.tag_count(case.user))
        hits.append([any(tag in tags for tag in rank_by_rules(each, limits, 3).keys.tolist()) for each in levels])
    return np.array(counts), np.array(hits).reshape(-1, 3)


def best_thresholds(tag_counts: Ints, counts: Array, hits: Array) -> tuple[int, int]:
    """A pair among the deciles of users' tag counts, so that each level has some users.

    Of the pairs within a standard error of the most hits, the one that shares the users most evenly wins.
    """
    used = tag_counts[tag_counts > 0]
    bars = sorted({max(int(bar), int(used.min()) + 1) for bar in np.quantile(used, _QUANTILES, method="higher")})
    pairs = list(combinations(bars, 2)) or [(bars[0], bars[0] + 1)]
    scored = {pair: hits[np.arange(len(counts)), np.digitize(counts, pair)].astype(int) for pair in pairs}
    top = max(scored.values(), key=np.sum)
    close = [pair for pair, own in scored.items() if (top - own).sum() <= np.sqrt(np.count_nonzero(top - own))]
    return max(close, key=lambda pair: np.bincount(np.digitize(used, pair), minlength=3).min())


def _best_alpha(state: State, whole: Library, holdout: Holdout) -> float:
    ranker = ItemRanker(state.library, state.model)
    held = list(by_user(whole.posts, holdout.posts).items())[:_MAX_USERS]
    wanted = [(user, whole.posts.item[posts]) for user, posts in held]

    def gain(alpha: float) -> float:
        page = Page(70, strategy="recency", alpha=alpha)
        ranked = ((ranker.rank(ranker.context(user), page).keys, items) for user, items in wanted)
        return sum(gain_at(np.isin(found, items), len(items), 70) for found, items in ranked)

    return max(ALPHAS, key=gain)


def choose(state: State, whole: Library, holdout: Holdout, options: TrainingOptions) -> Choices:
    thresholds = Choices()[:2]
    if np.count_nonzero(whole.tag_counts) >= _FEW_USERS:
        thresholds = best_thresholds(whole.tag_counts, *_hits_by_level(state, whole, holdout, options.seed))
    alpha = _best_alpha(state, whole, holdout) if options.alpha is None else options.alpha
    return overridden(Choices(*thresholds, alpha), options)


def overridden(choices: Choices, options: TrainingOptions) -> Choices:
    """Settings win. A threshold that is left to the data gives way to one that is set."""
    low, high = options.stereotype_from, options.individual_from
    if low is None:
        low = choices.stereotype_from if high is None else min(choices.stereotype_from, max(high // 2, 1))
    if high is None:
        high = choices.individual_from if choices.individual_from > low else 2 * low
    return Choices(low, high, choices.alpha if options.alpha is None else options.alpha)
