from dataclasses import replace

import numpy as np
import scipy.sparse as sp
from pytest import approx

from tagwise.core.library.literal import LiteralPost as Post
from tagwise.core.library.literal import library_of
from tagwise.core.model.options import RuleOptions, TrainingOptions
from tagwise.core.numeric.shards import run_locally
from tagwise.core.training.mining import mine_rules
from tagwise.evaluation.comparison import compare
from tagwise.evaluation.crossvalidation import fire, passing
from tagwise.evaluation.likeness import Likeness
from tagwise.evaluation.recency_study import METHODS, study_recency
from tagwise.evaluation.rule_study import NONE, SETTINGS, STRICT, scores_at, study_rules
from tagwise.evaluation.trials import Trials


def matrix(posts):
    return sp.csr_matrix(np.array([[tag in post for tag in range(6)] for post in posts], np.float32))


def rule_study(posts):
    library = library_of(posts)
    return study_rules(library, library.corpus(), TrainingOptions(), run_locally, lambda fraction: None)


def test_firing_worked_out_by_hand():
    rules = mine_rules(matrix([{0, 1, 2, 3}] * 3 + [{0, 4}] * 2), np.zeros(5, np.int32), RuleOptions(max_antecedent=1))
    # 0 → 4 is only the fourth most confident rule of 0; 5 has no rules, and neither has scope 1.
    outcomes = fire(rules, matrix([{0, 4}, {1, 2, 5}, {3}, set(), {0, 1}]), np.array([0, 0, 0, 0, 1], np.int32))
    assert outcomes.tolist() == [[2, 2, 1], [3, 2, 2], [1, 1, 0], [0, 0, 0], [2, 0, 0]]


def test_personal_habits_are_found_by_individual_rules_alone():
    study = rule_study([Post(f"u{n % 6}", f"i{n}", ["shared", f"own{n % 6}"]) for n in range(240)])
    canonical, _, individual = scores_at(study.overall, STRICT)
    assert (canonical.tags, canonical.cp_t, canonical.rf_t) == (480, 0.5, 0.5)
    assert (individual.cp_rf, individual.cp_t, individual.rf_t) == (1, 1, 1)
    assert [score.cp_t for score in scores_at(study.by_heavy_user, STRICT)] == [1] * 5


def test_cross_validation_never_learns_from_the_posts_that_it_tests():
    # Each pair of tags is in two posts, which make a rule only if the tested one is counted too.
    study = rule_study([Post("ann", f"i{n}", [f"a{n // 2}", f"b{n // 2}"]) for n in range(200)])
    assert [score.fired for score in scores_at(study.overall, NONE)] == [0, 0, 0]
    assert "cannot be checked" in study.findings[0]


def test_private_posts_make_only_individual_rules():
    study = rule_study([Post("ann", f"i{n}", ["a", "b"], private=True) for n in range(30)])
    assert [score.correct for score in scores_at(study.overall, NONE)] == [0, 0, 60]


def test_likeness_uses_text_where_both_items_have_some():
    library = library_of(
        [Post("ann", "a", ["x"]), Post("ann", "b", ["y"]), Post("ann", "c", ["x", "y"], title="red fox")],
        {"a": (None, "the red fox"), "b": ("Red", "a barn")},
    )
    items = np.arange(3)
    likeness = Likeness(library, library.corpus(), items)
    assert likeness.has_text(items).tolist() == [True, True, False]
    assert likeness.between(items[:1], items)[0] == approx([1, 0.5, 0.5**0.5])


def test_loose_hits_worked_out_by_hand():
    tags = [["x"], ["z"], ["x", "y"], ["x"], ["w"]]
    library = library_of([Post("ann", f"i{item}", own) for item, own in enumerate(tags)])
    lists = {method: np.full((1, 80), -1) for method in METHODS}
    lists["random"][0, [0, 1, 2, 35]] = 2, 3, 4, 1
    trials = Trials(np.array([0]), np.array([6]), [np.array([0, 1])], [np.ones(2, bool)], lists, 5)
    study = study_recency(trials, library, library.corpus(), 0)
    found = {(s.threshold, s.size): (s.precision, s.recall) for s in study.scores if s.method == "random"}
    assert found[None, 30] == (0, 0)
    assert found[None, 40] == approx((1 / 40, 0.5))
    assert found[0.9, 30] == approx((1 / 30, 0.5))
    assert found[0.7, 40] == approx((3 / 40, 1))
    assert all("does not hold" in finding for finding in study.findings)


def test_a_comparison_slices_by_kind_of_user_and_item():
    trials = Trials(
        users=np.array([0, 1]),
        tag_counts=np.array([2, 50]),
        truth=[np.array([1, 2]), np.array([3])],
        known=[np.array([True, False]), np.array([True])],
        lists={"blend": np.array([[1, 9, -1, -1, -1], [3, 9, -1, -1, -1]]), "other": np.full((2, 5), -1)},
        choices=10,
    )
    comparison = compare(trials, "tags", "per-user", 0)
    blend = {score.cases_of: score for score in comparison.scores if score.method == "blend"}
    assert {name: (score.cases, score.recall.value) for name, score in blend.items()} == {
        "all": (2, 0.75),
        "light users": (1, 0.5),
        "heavy users": (1, 1),
        "known items": (2, 1),
        "new items": (1, 0),
    }
    assert blend["all"].f1_at_5.value == approx(2 * 0.2 * 0.75 / 0.95)
    assert blend["all"].coverage == 0.3
    assert "is ahead of the best peer, other" in comparison.findings[0]
    assert (comparison.lead.blend, comparison.lead.ratio) == (blend["all"].f1_at_5.value, None)

    unreachable = compare(replace(trials, new_out_of_reach=True), "items", "per-user", 0)
    assert "new items" not in {score.cases_of for score in unreachable.scores}
    assert "New items cannot be measured" in unreachable.findings[1]


def test_filtering_rules_equals_mining_with_thresholds():
    random = np.random.default_rng(0)
    tags = sp.csr_matrix((random.random((3000, 40)) < 0.9 / np.arange(1, 41)).astype(np.float32))
    owner = random.choice([-1, 0, 0, 0, *range(1, 9)], 3000).astype(np.int32)
    every = mine_rules(tags, owner, RuleOptions(0, 0, 1, 3))
    for at in SETTINGS:
        mined = mine_rules(tags, owner, RuleOptions(at.support, at.confidence, 1, 3))
        assert len(mined.owner) and all(map(np.array_equal, passing(every, owner, at), mined))
