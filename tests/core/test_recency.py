"""Eq. 8 to 11 on a case worked out by hand.

There are eight items in one community. Tag c is on four and every other tag on two, so in units of log 2 the TF-IIF
vectors are:

    old (a 2)    mixed (b 2, c 1)    middle (c 1)    new (d 2)         the user's own, on days 0, 2, 6 and 10
    ae (a 2, e 2)    bbc (b 2, c ½)    cd (c 1, d 2)    far (e 2)      other people's

Eq. 9 gives the tags a, b, c and d a recency of 0, 0.2, 0.6 and 1. Eq. 10 gives `mixed` the 0.6 of its fresher tag.
"""

from math import sqrt

import pytest

from tagwise.core.library.corpus import UNDATED
from tagwise.core.library.literal import LiteralPost
from tests.core.support import DAY, NOW, items_of, recommend, scores_of, trained

OLD_AE, MIXED_BBC, NEW_CD = 1 / sqrt(2), 4.5 / sqrt(5 * 4.25), 2 / sqrt(5)
OWN = {"old": "a", "mixed": "bc", "middle": "c", "new": "d"}
OTHERS = [("x", "ae", "ae"), ("x", "bbc", "bc"), ("y", "bbc", "b"), ("y", "cd", "cd"), ("y", "far", "e")]
DAYS = [0, 2 * DAY, 6 * DAY, 10 * DAY]


def engine_with(times):
    own = [LiteralPost("me", item, list(tags), time) for (item, tags), time in zip(OWN.items(), times, strict=True)]
    others = [LiteralPost(user, item, list(tags), 0.0) for user, item, tags in OTHERS]
    return trained(own + others, communities=1, alpha=0.3)


def scores(engine, **query):
    answer = recommend(engine, "me", strategy="recency", **query)
    assert scores_of(answer) == sorted(scores_of(answer), reverse=True)
    return dict(zip(items_of(answer), scores_of(answer), strict=True))


def eq_11(alpha, old, mixed, new):
    pairs = {"ae": (OLD_AE, old), "bbc": (MIXED_BBC, mixed), "cd": (NEW_CD, new), "far": (0, 0)}
    return pytest.approx({item: alpha * sim + (1 - alpha) * fresh for item, (sim, fresh) in pairs.items()}, abs=1e-5)


@pytest.fixture(scope="module")
def worked():
    return engine_with(DAYS)


@pytest.mark.parametrize("alpha", [0.0, 0.5, 1.0])
def test_the_score_mixes_cosine_and_recency(worked, alpha):
    assert scores(worked, alpha=alpha) == eq_11(alpha, 0, 0.6, 1)


def test_alpha_is_the_models_unless_it_is_given(worked):
    assert scores(worked) == eq_11(0.3, 0, 0.6, 1)


def test_recency_overturns_similarity_and_the_reason_names_the_own_item(worked):
    assert list(scores(worked, alpha=1.0)) == ["bbc", "cd", "ae", "far"]
    assert list(scores(worked, alpha=0.5)) == ["cd", "bbc", "ae", "far"]
    reasons = [entry["reason"] for entry in recommend(worked, "me", strategy="recency", alpha=0.5)["items"]]
    assert [reason["kind"] for reason in reasons] == ["recency", "recency", "recency", "popular"]
    assert [reason["text"].split("“")[1].split("”")[0] for reason in reasons[:3]] == ["new", "mixed", "old"]


def test_recency_counts_from_the_datas_own_times(worked):
    assert scores(worked, now=11 * DAY) == scores(worked, now=NOW)


@pytest.mark.parametrize("time", [5 * DAY, UNDATED])
def test_posts_of_one_time_are_all_recent(time):
    assert scores(engine_with([time] * 4), alpha=0.5) == eq_11(0.5, 1, 1, 1)


@pytest.mark.parametrize("time", [UNDATED, NOW + 9000 * DAY])
def test_an_undated_post_or_a_wrong_future_date_counts_as_oldest_and_spoils_nothing(time):
    assert scores(engine_with([time, *DAYS[1:]]), alpha=0.5) == eq_11(0.5, 0, 0.5, 1)
