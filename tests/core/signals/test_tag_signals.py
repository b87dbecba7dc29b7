"""Each tag signal's columns, on a few posts for which they are worked out by hand."""

from math import exp, log, sqrt

import numpy as np

from tagwise.core.model.factors import SIZE, Factors
from tagwise.core.model.options import RuleOptions
from tagwise.core.model.rulebook import Rulebook
from tagwise.core.model.served import ServedModel
from tagwise.core.model.tag_statistics import TagStatistics
from tagwise.core.tags.signals import affinity
from tagwise.core.tags.word_table import WordTable
from tagwise.core.text.words import split
from tagwise.core.training.mining import mine_rules
from tests.core.signals.support import about, common, site, tag_columns, weights

DAY = 86400.0


def floats(*values):
    return np.array(values, np.float32)


def test_item():
    library = site(("a", "x", "jazz soul", 0.0), ("b", "x", "jazz", 3 * DAY), ("me", "y", "soul", 0.0))
    model = ServedModel(neighbours=weights({"me": {"b": 0.5}}, library.users, library.users))
    columns = tag_columns(library, "me", model, at=3 * DAY, item="x")
    assert columns["item_share"] == about(jazz=2 / 3, soul=1 / 3)
    assert columns["item_lead"] == about(jazz=2 / 3, soul=1 / 3)
    assert columns["item_odds"] == about(jazz=2, soul=1 / 2)
    assert common(columns["item_posts"]) == 2 and common(columns["item_agreement"]) == 1
    # I write one of a's two tags, which gives (1 / 3)², and none of b's.
    assert columns["item_familiar"] == about(jazz=1 / 9 / (1 / 9 + 0.2), soul=1 / 9 / (1 / 9 + 0.2))
    assert columns["item_neighbours"] == about(jazz=0.5)
    # Three days weigh 1 / √4.
    assert columns["item_timely"] == about(jazz=1.5 / 1.6, soul=0.5 / 1.6)
    assert columns["item_terse"] == about(jazz=1 / 6 + 1 / 3, soul=1 / 6)


def test_focus():
    columns = tag_columns(site(("a", "x", "jazz soul"), ("a", "y", "funk")), "me", item="x", tags=["soul", "funk"])
    assert columns["focus"] == about(jazz=0.5, soul=1.5, funk=1)
    assert common(columns["chosen"]) == 2


def test_recency():
    columns = tag_columns(site(("me", "x", "old both", 0.0), ("me", "y", "both", 96.0)), "me", at=99.0)
    # The ages are 99 and 3 seconds, so (age + 1) ** -0.5 is 0.1 and 0.5.
    assert columns["activation"] == about(old=0.1 / 0.6, both=1)
    assert columns["fast_decay"] == about(old=0.4 * 0.6, both=0.4 + 0.4 * 0.6)
    assert columns["slow_decay"] == about(old=0.08 * 0.92, both=0.08 + 0.08 * 0.92)
    assert columns["posts_since"] == about(old=0.5, both=1)
    assert columns["time_since"] == about(old=sqrt(0.1), both=sqrt(0.5))
    old, new = 1800 / 1899, 1800 / 1803
    assert columns["session_share"] == about(old=old / (old + new + 0.5), both=(old + new) / (old + new + 0.5))
    assert common(columns["minutes_idle"]) == 3 / 60 and common(columns["session_posts"]) == old + new
    assert common(columns["tags_a_post"]) == (1 + 2 * 0.92) / 1.92
    assert common(columns["repetition"]) == 0.92 / (1 + 2 * 0.92)


def test_frequency():
    columns = tag_columns(site(("me", "x", "often once"), ("me", "y", "often"), ("me", "z", "often")), "me")
    assert columns["own_uses"] == about(often=3, once=1)
    assert columns["own_share"] == about(often=3 / 4, once=1 / 4)
    assert common(columns["user_posts"]) == 3 and common(columns["novelty"]) == 1 / 5


def test_co_occurrence():
    library = site(("me", "x", "a b whole", 1.0), ("me", "y", "none", 2.0), ("me", "z", "a half", 3.0))
    columns = tag_columns(library, "me", tags=["a", "b"])
    assert columns["beside_uses"] == about(a=1.25, b=1, whole=1, half=0.25)
    assert columns["beside_share"] == about(a=1.25 / 1.75, b=1 / 1.75, whole=1 / 1.75, half=0.25 / 1.75)
    lately = 1 / 3 + 0.25
    share = 1 / (lately + 0.02)
    assert columns["beside_lately"] == about(a=lately * share, b=share / 3, whole=share / 3, half=share / 4)
    assert common(columns["chosen_uses"]) == 1.25 and common(columns["chosen_lately"]) == lately


def test_neighbours_read_public_posts_only():
    library = site(("me", "w", ""), ("a", "x", "jazz"), ("a", "y", "jazz soul"), ("a", "z", "soul", 0.0, True))
    model = ServedModel(neighbours=weights({"me": {"a": 0.6}}, library.users, library.users))
    assert tag_columns(library, "me", model)["neighbourhood"] == about(jazz=0.04, soul=0.02)


def test_popularity():
    library = site(("a", "x", "jazz soul"), ("b", "y", "jazz"), ("c", "z", "soul", 0.0, True))
    assert tag_columns(library, "me")["public_share"] == about(jazz=2 / 3, soul=1 / 3)


def test_statistics():
    library = site(("a", "x", "jazz"), ("b", "x", "jazz"), ("me", "y", "jazz new"))
    columns = tag_columns(
        library, "me", ServedModel(tags=TagStatistics(*(floats(value, 0) for value in (1, 2, 3, 4, 5))))
    )
    assert columns["others_uses"] == about(jazz=2)
    found = [columns[name] for name in ("breadth", "trend", "stickiness", "agreement")]
    assert found == [{"jazz": value} for value in (2, 3, 4, 5)]


def test_latent():
    library = site(("me", "near", "jazz"), ("me", "far", "folk"), ("me", "across", "punk"), ("a", "x", ""))
    vectors = np.zeros((4, SIZE), np.float32)
    vectors[:, :2] = [4, 3], [3, 4], [0, 1], [2, 0]
    model = ServedModel(factors=Factors.of(np.arange(4, dtype=np.int32), vectors, 4))
    total = 0.8**3 + 0.6**3 + 0.05
    assert tag_columns(library, "me", model, item="x")["latent_posts"] == about(
        jazz=0.8**3 / total, folk=0.6**3 / total
    )


def test_lookalikes():
    library = site(("me", "old", "mine", 1.0), ("me", "new", "jazz", 2.0), ("a", "x", "jazz"), ("a", "y", "folk"))
    profiles = {"old": {"jazz": 0.6, "folk": 0.8}, "new": {"jazz": 1.0}}
    model = ServedModel(profiles=weights(profiles, library.items, library.lexicon))
    columns = tag_columns(library, "me", model, item="x")
    # The focus is all on jazz, so the cosines are 0.6 and 1.
    assert columns["alike_best"] == about(mine=0.6, jazz=1)
    assert columns["alike_broad"] == about(mine=0.36 / 1.56, jazz=1 / 1.56)
    assert columns["alike_sharp"] == about(mine=0.6**6 / (1.01 + 0.6**6), jazz=1 / (1.01 + 0.6**6))
    assert columns["alike_lately"] == about(mine=0.18 / 1.2, jazz=1 / 1.2)
    assert columns["exposure"] == about(jazz=1.6) and columns["uptake"] == about(jazz=1 / 1.9)
    assert common(columns["nearest_post"]) == 1 and common(columns["nearness_lately"]) == 1.18


def test_related_items():
    library = site(("a", "x", "cue"), ("a", "y", "jazz"), ("a", "z", "folk"))
    items, tags = library.items, library.lexicon
    model = ServedModel(
        profiles=weights({"y": {"jazz": 1.0}, "z": {"jazz": 0.6, "folk": 0.8}}, items, tags),
        together=weights({"x": {"y": 3.0, "z": 1.0}}, items, items),
        sequence=weights({"x": {"z": 7.0}}, items, items),
        items_by_tag=weights({"cue": {"y": 2.0}}, tags, items),
    )
    columns = tag_columns(library, "me", model, item="x", tags=["cue"])
    assert columns["saved_together"] == about(jazz=0.75 + 0.25 * 0.6, folk=0.25 * 0.8)
    assert columns["saved_in_sequence"] == about(jazz=0.6, folk=0.8)
    assert columns["items_of_chosen"] == about(jazz=1)


def test_rules_apply_up_to_the_users_granularity():
    library = site(*(("me", str(n), tags) for n, tags in enumerate(["a b", "a b", "a b", "a", "c"])))
    book = Rulebook.of(mine_rules(library.corpus().tags, np.zeros(5, np.int32), RuleOptions()))
    for individual_from, levels in (100, ["canonical"]), (1, ["canonical", "individual"]):
        columns = tag_columns(
            library, "me", ServedModel(individual_from=individual_from, rulebooks=(book,) * 3), tags=["a"]
        )
        for level in "canonical", "individual":
            # a → b holds on 3 of 4 posts, and one more is added.
            expected = [about(b=0.6), about(b=0.6), about(b=3), about(b=0.6)] if level in levels else [{}] * 4
            assert [columns[f"{level}_{name}"] for name in ("confidence", "mean", "posts", "spread")] == expected


def test_words():
    library = site(("a", "x", "bread"), ("b", "y", "jazz"))
    stems = split("rye saxophone") >> 2
    rye = int(stems[0] > stems[1])
    order = slice(None, None, -1 if rye else 1)
    table = WordTable(
        np.sort(stems),
        floats(3, 4)[order].copy(),
        np.arange(3, dtype=np.int32),
        np.array([0, 1], np.int32)[order].copy(),
        floats(0.5, 0.25)[order].copy(),
        floats(2, 1)[order].copy(),
    )
    columns = tag_columns(library, "me", ServedModel(tables={"words": table}), title="rye saxophone")
    # The rarities 3 and 4 make the unit vector (0.6, 0.8).
    assert columns["word_share"] == about(bread=0.36 * 0.5, jazz=0.64 * 0.25)
    assert columns["word_best"] == about(bread=0.5, jazz=0.25)
    total = exp(1.2) + exp(0.8)
    assert columns["word_classifier"] == about(bread=exp(1.2) / total, jazz=exp(0.8) / total)


def test_mentions():
    library = site(("a", "x", "rye-bread rye jazz folk jazz-funk"), ("b", "y", "oven", 0.0, True))
    columns = tag_columns(library, "me", title="rye bread oven", text="jazz folk jazz")
    assert columns["named_in_title"] == {"rye-bread": 1, "rye": 1}
    assert columns["named_in_text"] == about(jazz=1.25, folk=1)
    assert common(columns["words"]) == 6


def test_partial_mentions():
    columns = tag_columns(site(("a", "x", "rye-bread jazz-funk")), "me", title="bread", text="rye jazz")
    assert columns["part_in_title"] == {"rye-bread": 0.5}
    assert columns["part_anywhere"] == {"rye-bread": 1, "jazz-funk": 0.5}
    assert common(columns["parts"]) == 2


def test_own_words():
    titles = {"both": "rye bread", "one": "bread knife", "none": "jazz"}
    library = site(*(("me", tag, tag, 0.0, True, title) for tag, title in titles.items()))
    columns = tag_columns(library, "me", title="rye bread")
    # Of three posts, one has rye and two have bread.
    rye, bread = log(5 / 2) ** 2, log(5 / 3) ** 2
    one = bread / (rye + bread)
    assert columns["worded_best"] == about(both=1, one=one)
    assert columns["worded_share"] == about(both=1 / (1.05 + one**2), one=one**2 / (1.05 + one**2))


def test_affinity():
    library = site(
        *(("me", str(n), "jazz") for n in range(9)), *(("me", f"f{n}", "folk") for n in range(16)), ("a", "x", "new")
    )
    vectors = np.zeros((3, affinity.SIZE), np.int8)
    vectors[1, 0] = vectors[2, 1] = 127
    model = ServedModel(tables={"tag_factors": affinity.TagFactors(np.array([1, 2, 0], np.int32), vectors)})
    # Nine uses weigh 3 and sixteen weigh 4.
    assert tag_columns(library, "me", model)["affinity"] == about(jazz=0.6, folk=0.8)
