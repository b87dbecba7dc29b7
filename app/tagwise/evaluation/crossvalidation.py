"""The first paper's test of rules: 3-fold cross-validation, in which each tag of a tested post fires them by itself."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.corpus import Corpus
from tagwise.core.model.granularity import GRANULARITIES, Granularity
from tagwise.core.model.options import RuleOptions
from tagwise.core.model.stored import Rules
from tagwise.core.numeric.arrays import Ints, Longs
from tagwise.core.numeric.shards import Runner
from tagwise.core.training.centroids import place_the_rest, sample_of
from tagwise.core.training.mining import mine_rules, posts_needed
from tagwise.core.training.stereotypes import Stereotypes, interest_sets
from tagwise.evaluation.results import Thresholds

FOLDS = 3
PREDICTED = 3
MAX_TESTED = 300_000


def cross_validate(
    corpus: Corpus,
    stereotypes: Stereotypes,
    settings: Sequence[Thresholds],
    seed: int,
    run: Runner,
    progress: Callable[[float], None],
) -> tuple[dict[tuple[Granularity, Thresholds], Longs], dict[Thresholds, Longs]]:
    """(T, RF, CP) for each user under each granularity's rules, and for each stereotype under its own."""
    fold = np.random.default_rng(seed).permutation(len(corpus)) % FOLDS
    tested = sample_of(np.arange(len(corpus)), MAX_TESTED, seed + 1)
    of_users = {key: np.zeros((corpus.user_limit, 3), np.int64) for key in product(GRANULARITIES, settings)}
    # The extra last row takes the users of stereotype -1, who have no public tag in the training folds.
    of_stereotypes = {at: np.zeros((stereotypes.count + 1, 3), np.int64) for at in settings}
    for number in range(FOLDS):
        training, posts = fold != number, tested[fold[tested] == number]
        public, tags = training & ~corpus.private, corpus.tags[posts]
        labels = _labels(stereotypes, corpus.where(public).user_tags)
        scopes = dict(zip(GRANULARITIES, (np.zeros_like(corpus.user), labels[corpus.user], corpus.user), strict=True))
        for done, level in enumerate(GRANULARITIES):
            progress((number + done / len(GRANULARITIES)) / FOLDS)
            owner = np.where(training if level == "individual" else public, scopes[level], -1)
            rules = mine_rules(corpus.tags, owner, RuleOptions(0, 0, 1, PREDICTED), run)
            for at in settings:
                outcomes = fire(passing(rules, owner, at), tags, scopes[level][posts])
                np.add.at(of_users[level, at], corpus.user[posts], outcomes)
                if level == "stereotype":
                    np.add.at(of_stereotypes[at], scopes[level][posts], outcomes)
    return of_users, of_stereotypes


def passing(rules: Rules, owner: Ints, at: Thresholds) -> Rules:
    """What mining with these thresholds gives, since among one antecedent's rules both rise together."""
    needed = posts_needed(np.bincount(owner[owner >= 0]), at.support)[rules.owner]
    keep = (rules.posts >= needed) & (rules.confidence >= np.float32(at.confidence))
    return Rules._make(column[keep] for column in rules)


def _labels(stereotypes: Stereotypes, user_tags: Any) -> Ints:
    """Every fold tests the same stereotypes, as in the paper, but a tested post must not place its own author."""
    indptr, keys, weights = stereotypes.centroids
    centroids = sp.csr_matrix((weights, keys, indptr), shape=(user_tags.shape[1], stereotypes.count))
    clustered = np.diff(interest_sets(user_tags).indptr) > 0
    return place_the_rest(user_tags, np.where(clustered, stereotypes.labels, -1), centroids)


def fire(rules: Rules, tags: Any, owner: Ints) -> Longs:
    """(T, RF, CP) for each post: its tags, those that fire a rule, and those whose prediction is correct.

    A prediction is the three most confident consequents, and is correct if the post holds one of them.
    The rules have antecedents of one tag, and `owner` names the scope whose rules each post fires.
    """
    posts, width = tags.shape
    lengths = np.diff(tags.indptr)
    post = np.repeat(np.arange(posts), lengths)
    antecedents = rules.owner.astype(np.int64) * width + rules.antecedent[:, 0]
    cues = owner[post].astype(np.int64) * width + tags.indices
    first, end = np.searchsorted(antecedents, cues), np.searchsorted(antecedents, cues, "right")
    correct = np.zeros(len(cues), np.bool_)
    for rank in range(PREDICTED):
        firing = np.flatnonzero(first + rank < end)
        if len(firing):
            correct[firing] |= np.asarray(tags[post[firing], rules.consequent[first[firing] + rank]]).ravel() > 0
    counts = (np.bincount(post[chosen], minlength=posts) for chosen in (first < end, correct))
    return np.column_stack((lengths, *counts))
