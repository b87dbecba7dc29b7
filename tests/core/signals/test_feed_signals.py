"""The signals that read the site's stream, on a few posts for which they are worked out by hand."""

from math import sqrt

import numpy as np
import pytest

from tagwise.core.items.pace import PACE, RANKS, Pace
from tagwise.core.library.meanings import await_vectors
from tagwise.core.library.vectors import POST
from tagwise.core.model.served import ServedModel
from tagwise.core.text.embeddings import SPREAD, quantised
from tests.core.signals.support import about, common, item_columns, site
from tests.core.support import learn

HOUR = 3600.0
THREADS = ("a", "x", "", 0.0), ("me", "mine", "", 1 * HOUR), ("b", "y", "", 2 * HOUR), ("c", "x", "", 3 * HOUR)


def test_freshness():
    chances = (0.5 ** np.arange(1, RANKS + 1)).astype(np.float32)
    columns = item_columns(site(*THREADS), "me", ServedModel(tables={"pace": Pace(chances, chances / 10)}))
    assert columns["newness"] == about(y=0.5, x=0.125)
    assert columns["liveliness"] == about(x=0.05, y=0.025)


def test_age():
    columns = item_columns(site(*THREADS), "me")
    assert columns["youth"] == about(y=1, x=1 / 3) and columns["stir"] == about(x=1, y=1 / 2)
    assert columns["born_lately"] == about(y=1 / 2, x=1 / 4)
    assert columns["new_to_user"] == about(y=1)
    assert columns["heat"] == about(x=1 + 0.9986**3, y=0.9986) and columns["heat_now"] == about(x=1 + 0.977**3, y=0.977)
    assert columns["next_to_last"] == about(x=1 / 2, y=1 / 2)
    assert (common(columns["user_present"]), common(columns["user_place"])) == (1 / 3, 1 / 2)


def test_a_flood_hardly_ages_other_items():
    flood = [("mal", f"spam{n}", "", 1.0 + n) for n in range(500)]
    youth = item_columns(site(("a", "x", "", 0.0), *flood), "me")["youth"]
    assert 1 / youth["x"] == pytest.approx(1 + sum(min(1, 2 / k) for k in range(1, 33)), rel=1e-4)
    assert youth["spam496"] < youth["x"]


def test_new_tags():
    library = site(("me", "mine", "jazz soul"), ("a", "x", "jazz"), ("a", "y", "jazz folk"), ("a", "z", "folk"))
    assert item_columns(library, "me")["new_tags"] == about(x=1 / sqrt(2), y=1 / 2)


def test_new_words():
    titled = [("me", "mine", "Rye bread"), ("a", "x", "Bread"), ("a", "y", "Bread knife"), ("a", "z", "Knife")]
    library = site(*((user, item, "", 1.0, False, title) for user, item, title in titled))
    assert item_columns(library, "me")["new_words"] == about(x=1 / sqrt(2), y=1 / 2)


def test_new_meaning():
    library = site(*((user, item, "", 1.0, False, item) for user, item in [("me", "mine"), ("a", "x"), ("a", "y")]))
    vectors = await_vectors(library, 64, SPREAD)
    agreeing = [np.where(np.arange(64) < entries, 1, -1).astype(np.float32) for entries in (64, 48, 32)]
    vectors.supply(vectors.waiting(POST, [0, 1, 2]), np.arange(3), np.array(list(map(quantised, agreeing))))
    assert item_columns(library, "me")["new_meaning"] == about(x=0.5 - 0.1)


def pace_of(posts):
    return learn(site(*posts))[PACE]


def test_a_forum_learns_that_its_newest_item_draws_the_next_save():
    pace = pace_of([(f"u{n % 7}", f"q{n // 2}", "t", float(n)) for n in range(200)])
    assert pace.by_age[0] == pytest.approx((100 + 30 * 0.0075) / 130) and pace.by_age[5] < 0.002


def test_the_order_of_posts_with_one_time_teaches_no_pace():
    assert np.allclose(pace_of([(f"u{n % 7}", f"q{n // 2}", "t", 1.0) for n in range(200)]), Pace.empty())


def test_last_tags():
    others = ("a", "x", "jazz"), ("b", "x", "jazz"), ("a", "y", "folk")
    library = site(("me", "old", "folk jazz", 1.0), ("me", "new", "jazz", 2.0), *others)
    assert item_columns(library, "me")["last_tags"] == about(x=1.3 * 2 / (4 + 2), y=0.3 / (2 + 2))
