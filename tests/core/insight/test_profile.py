from collections import Counter

import pytest

from tagwise.core.insight.profile import profile_of
from tagwise.core.insight.rules import list_rules
from tagwise.core.library.corpus import UNDATED
from tagwise.core.library.literal import LiteralPost
from tagwise.core.text.folding import fold
from tests.core.support import DAY, HEAVY, NOW, delete, posts_of, suggest, untrained


@pytest.mark.parametrize(
    ("taggings", "granularity", "next_level"),
    [
        (19, "canonical", {"granularity": "stereotype", "remaining": 1}),
        (20, "stereotype", {"granularity": "individual", "remaining": 180}),
        (200, "individual", None),
    ],
)
def test_the_distance_to_the_next_level_counts_private_posts(taggings, granularity, next_level):
    profile = profile_of(untrained(posts_of("a", *["x"] * taggings, private=True)), "a", NOW)
    assert (profile["granularity"], profile["next_level"]) == (granularity, next_level)
    assert profile["tag_count"] == profile["private_posts"] == taggings


def test_an_unknown_user_has_an_empty_profile(engine):
    profile = profile_of(engine, "nobody", NOW)
    assert {name for name, value in profile.items() if value} == {
        "user",
        "granularity",
        "thresholds",
        "next_level",
        "model",
    }


def test_recent_interests_and_the_timeline_show_a_drift():
    profile = profile_of(untrained(posts_of("a", *["perl"] * 31, *["rust"] * 14) + posts_of("b", "perl")), "a", NOW)
    assert profile["top_tags"] == [{"tag": "perl", "posts": 31}, {"tag": "rust", "posts": 14}]
    assert [interest["tag"] for interest in profile["recent_interests"]] == ["rust", "perl"]
    assert profile["recent_interests"][0]["weight"] == pytest.approx((1 - 0.5**1.4) / (1 - 0.5**4.5), abs=1e-6)
    timeline = profile["timeline"]
    assert (timeline["period"], timeline["starts"][:2]) == ("week", ["1969-12-29T00:00:00Z", "1970-01-05T00:00:00Z"])
    assert timeline["posts"] == [4, 7, 7, 7, 7, 7, 6]
    assert timeline["series"] == [
        {"tag": "perl", "posts": [4, 7, 7, 7, 6, 0, 0]},
        {"tag": "rust", "posts": [0, 0, 0, 0, 1, 7, 6]},
    ]


@pytest.mark.parametrize(
    ("days", "period", "first", "counted"),
    [
        (0, "day", "2026-01-01", 2),
        (365, "month", "2025-01-01", 2),
        (1500, "quarter", "2021-10-01", 2),
        (5000, "year", "2012-01-01", 2),
        (700_000, "year", "1987-01-01", 1),
    ],
)
def test_the_timeline_fits_its_period_to_the_posts_and_leaves_out_wrong_dates(days, period, first, counted):
    times = [UNDATED, NOW - days * DAY, NOW, NOW + 9000 * DAY]
    engine = untrained([LiteralPost("a", str(n), ["x"], time) for n, time in enumerate(times)])
    timeline = profile_of(engine, "a", NOW)["timeline"]
    assert (timeline["period"], timeline["starts"][0][:10], sum(timeline["posts"])) == (period, first, counted)


def test_undated_posts_give_interests_but_no_timeline():
    profile = profile_of(untrained([LiteralPost("a", "b", ["x"])]), "a", NOW)
    assert (profile["timeline"], profile["recent_interests"]) == (None, [{"tag": "x", "weight": 1.0}])


def test_groups_and_rules_come_from_the_model_and_name_only_live_tags(engine, model, bookmarks):
    profile, row = profile_of(engine, HEAVY, NOW), model.groups.user == engine.library.users.find(HEAVY)
    assert profile["granularity"] == suggest(engine, HEAVY)["granularity"]
    assert profile["stereotype"]["id"] == model.groups.stereotype[row].item()
    assert profile["community"]["id"] == model.groups.community[row].item()
    assert profile["rules"] == list_rules(engine, "individual", HEAVY, n=10)["rules"] != []
    members = engine.library.users.many(model.groups.user[model.groups.community == profile["community"]["id"]])
    used = Counter(fold(tag) for post in bookmarks if post.user in members for tag in post.tags)
    gone = fold(profile["community"]["tags"][0])
    assert gone in dict(used.most_common(10))
    delete(engine.library, lambda user, item, tags: gone not in tags)
    assert not {gone, ""} & set(map(fold, profile_of(engine, HEAVY, NOW)["community"]["tags"]))
