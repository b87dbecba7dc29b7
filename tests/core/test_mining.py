from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from tagwise.core.model.options import RuleOptions
from tagwise.core.training import mining
from tagwise.core.training.mining import mine_rules


def mined(posts, owners=None, options=None, **extra):
    dense = np.zeros((len(posts), 1 + max((tag for post in posts for tag in post), default=-1)), np.float32)
    for row, post in enumerate(posts):
        dense[row, list(post)] = 1
    owner = np.array(owners or [0] * len(posts), np.int32)
    rules = mine_rules(sp.csr_matrix(dense), owner, options or RuleOptions(), **extra)
    assert [column.dtype for column in rules] == [np.int32] * 4 + [np.float32]
    return [
        (owner, tuple(tag for tag in antecedent if tag >= 0), consequent, count, confidence)
        for owner, antecedent, consequent, count, confidence in zip(*(part.tolist() for part in rules), strict=True)
    ]


def brute_force(posts, owners, options):
    rules = []
    for scope in sorted(set(owners) - {-1}):
        own = [sorted(post) for post, owner in zip(posts, owners, strict=True) if owner == scope]
        held = Counter(part for post in own for size in range(1, 5) for part in combinations(post, size))
        for antecedent in sorted(part for part in held if len(part) <= options.max_antecedent):
            found = [
                (scope, antecedent, tag, count, float(np.float32(count / held[antecedent])))
                for tag in sorted({tag for post in own for tag in post} - set(antecedent))
                if (count := held[tuple(sorted((*antecedent, tag)))]) >= 2
                and Fraction(count, len(own)) >= Fraction(str(options.min_support))
                and Fraction(count, held[antecedent]) >= Fraction(str(options.min_confidence))
            ]
            rules += sorted(found, key=lambda rule: -rule[3])[: options.max_consequents]
    return rules


def test_rules_worked_out_by_hand():
    posts = [{0, 1, 2}, {0, 1, 2}, {0, 1}, {0}, {3}]
    assert mined(posts, options=RuleOptions(min_confidence=0.75)) == [
        (0, (0,), 1, 3, 0.75),
        (0, (0, 2), 1, 2, 1.0),
        (0, (1,), 0, 3, 1.0),
        (0, (1, 2), 0, 2, 1.0),
        (0, (2,), 0, 2, 1.0),
        (0, (2,), 1, 2, 1.0),
    ]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sets(st.integers(0, 7), max_size=6), st.sampled_from([-1, 0, 3, 3, 4])), max_size=40),
    st.builds(
        RuleOptions,
        st.sampled_from([0, 0.1, 0.3]),
        st.sampled_from([0, 0.5, 0.8, 1]),
        st.integers(1, 3),
        st.sampled_from([None, 1, 3]),
    ),
    st.sampled_from([5, 60, 10**6]),
)
def test_agrees_with_brute_force_however_it_is_sharded(rows, options, shard_work):
    posts, owners = [row[0] for row in rows], [row[1] for row in rows]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mining, "_SHARD_WORK", shard_work)
        assert mined(posts, owners, options) == brute_force(posts, owners, options)


def test_a_threshold_that_is_met_exactly_passes():
    posts = [{0, 1}] * 7 + [{0}] * 93
    assert [rule[1:4] for rule in mined(posts, options=RuleOptions(0.07, 0.07))] == [((0,), 1, 7), ((1,), 0, 7)]


def test_posts_of_57_tags_are_mined_exactly():
    assert len(mined([set(range(57))] * 2, options=RuleOptions(max_consequents=None))) == 57 * 56 + 57 * 56 // 2 * 55


def test_past_the_limit_the_least_supported_rules_from_several_tags_go(monkeypatch):
    posts = [{0, 1, 2}] * 3 + [{3, 4, 5}] * 2
    everything = mined(posts)
    monkeypatch.setattr(mining, "MAX_LONGER_RULES", 5)
    assert mined(posts) == [rule for rule in everything if len(rule[1]) == 1 or rule[3] == 3] != everything
    assert mined(posts, options=RuleOptions(max_consequents=None)) == everything


def test_a_huge_post_counts_with_its_most_used_tags():
    rules = mined([set(range(1000))] * 2 + [{998, 999}])
    assert {tag for rule in rules for tag in rule[1]} == {*range(62), 998, 999}
    assert (0, (998,), 999, 3, 1.0) in rules


def test_a_planted_rule_stands_out_from_noise_in_its_own_scope_only():
    random = np.random.default_rng(0)
    posts = [set(random.choice(30, 5, replace=False).tolist()) for _ in range(4000)]
    owners = [row % 2 for row in range(len(posts))]
    posts = [post | {30} if owner and {1, 2} <= post else post for post, owner in zip(posts, owners, strict=True)]
    rules = mined(posts, owners, RuleOptions(0.01, 0.8))
    assert [rule[:3] for rule in rules if rule[2] == 30] == [(1, (1, 2), 30)]
    assert all(rule[0] == 1 for rule in rules)


def test_rules_grow_in_step_with_the_taggings():
    """Pairs of posts that share 64 tags hold 2,016 frequent pairs each, and none of them says more than one tag."""
    dense = np.kron(np.eye(20), np.ones((2, 64)))
    rules = mine_rules(sp.csr_matrix(dense), np.zeros(40, np.int32), RuleOptions())
    assert len(rules.owner) == 20 * 64 * 10
    assert (rules.antecedent[:, 1] < 0).all()


def test_codes_choose_among_equal_rules_whatever_the_ids():
    codes, options = np.array([5, -3, 9, 0, 7]), RuleOptions(max_antecedent=1, max_consequents=2)
    rules = mine_rules(sp.csr_matrix(np.ones((2, 5))), np.zeros(2, np.int32), options, codes=codes)
    assert rules.consequent[rules.antecedent[:, 0] == 0].tolist() == [1, 3]
