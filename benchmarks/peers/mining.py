"""Mines the three granularities with Tagwise and with `pyfim`, with no cap on consequents, and compares the rules."""

import json
import sys
import time
from itertools import pairwise
from pathlib import Path

import fim
import numpy as np

from benchmarks.datasets import DataSet
from tagwise.core.model.options import MAX_ANTECEDENT, RuleOptions
from tagwise.core.training.mining import mine_rules, posts_needed
from tagwise.core.training.stereotypes import find_stereotypes

OPTIONS = RuleOptions(max_consequents=None)
MOST_TAGGINGS_COMPARED = 2_000_000
"""At 10 million, pyfim's rules do not fit in 24 GiB. Past this it only counts the frequent sets behind them."""


def main(data: DataSet) -> None:
    corpus = data.corpus
    stereotypes = find_stereotypes(corpus.user_tags, None, seed=0).labels
    owners = np.zeros(len(corpus), np.int32), stereotypes[corpus.user], corpus.user
    compare = corpus.tags.nnz <= MOST_TAGGINGS_COMPARED
    mine_rules(corpus.tags[:1000], owners[0][:1000], OPTIONS)  # Loads the compiled loops.
    figures = dict.fromkeys(("seconds", "peer_seconds", "rules"), 0)
    figures |= dict.fromkeys(("peer_rules", "differing"), 0 if compare else None)
    for owner in owners:
        start = time.perf_counter()
        ours = mine_rules(corpus.tags, owner, OPTIONS)
        figures["seconds"] += time.perf_counter() - start
        figures["rules"] += len(ours.owner)
        theirs = []
        for scope, posts in _scopes(corpus.tags, owner):
            seconds, rules = _borgelt(posts, compare)
            figures["peer_seconds"] += seconds
            theirs += [_row(scope, *rule) for rule in rules]
        if compare:
            figures["peer_rules"] += len(theirs)
            figures["differing"] += _differing(ours, theirs)
    print(json.dumps(figures))


def _scopes(tags, owner):
    """Each scope's posts as the lists that pyfim takes. Making them is not charged to it."""
    order = np.argsort(owner, kind="stable")
    scopes, starts = np.unique(owner[order], return_index=True)
    rows = tags[order]
    indices = rows.indices.tolist()
    posts = [indices[low:high] for low, high in pairwise(rows.indptr.tolist())]
    for scope, (low, high) in zip(scopes.tolist(), pairwise([*starts, len(posts)]), strict=True):
        yield scope, posts[low:high]


def _borgelt(posts, with_rules):
    needed = int(posts_needed(np.array([len(posts)]), OPTIONS.min_support)[0])
    # A negative support is a number of posts, and mode `o` counts those that hold the whole rule.
    thresholds = {"supp": -needed, "conf": 100 * OPTIONS.min_confidence, "mode": "o"}
    # pyfim misses a rule whose tags are all on every post. An empty post prevents that and changes no count.
    posts = [*posts, []]
    start = time.perf_counter()
    if not with_rules:
        fim.fpgrowth(posts, target="s", supp=-needed, zmax=OPTIONS.max_antecedent + 1, report="#")
        return time.perf_counter() - start, []
    rules = fim.arules(posts, zmin=2, zmax=OPTIONS.max_antecedent + 1, report="ab", **thresholds)
    return time.perf_counter() - start, rules


def _row(scope, consequent, antecedent, posts, antecedent_posts):
    return scope, *sorted(antecedent), *[-1] * (MAX_ANTECEDENT - len(antecedent)), consequent, posts, antecedent_posts


def _differing(ours, theirs) -> int:
    """How many rules only one miner has, when owner, tags, support and confidence all have to agree."""
    antecedent_posts = np.rint(ours.posts / ours.confidence).astype(np.int32)
    rows = np.column_stack((ours.owner, ours.antecedent, ours.consequent, ours.posts, antecedent_posts))
    return len(set(zip(*rows.T.tolist(), strict=True)) ^ set(theirs))


if __name__ == "__main__":
    main(DataSet(*map(Path, sys.argv[1:])))
