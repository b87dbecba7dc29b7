"""Each item signal's columns, on a few posts for which they are worked out by hand."""

from math import log, sqrt

import numpy as np
import pytest

from tagwise.core.items.signals.activity import Trend
from tagwise.core.model.community import communities_of
from tagwise.core.model.factors import CONFIDENCE, PENALTY, SIZE, Factors
from tagwise.core.model.options import RuleOptions
from tagwise.core.model.rulebook import Rulebook
from tagwise.core.model.served import ServedModel
from tagwise.core.model.stored import ItemVectors
from tagwise.core.training.mining import mine_rules
from tests.core.signals.support import about, common, item_columns, site, weights

DAY = 86400.0


def test_linked():
    library = site(("me", "old", "", 1.0), ("me", "new", "", 2.0), ("a", "x", ""), ("a", "y", ""))
    links = weights({"old": {"x": 0.5, "y": 0.2}, "new": {"x": 0.1}}, library.items, library.items)
    columns = item_columns(library, "me", ServedModel(together=links, sequence=links))
    for name, fade in ("together", 0.85), ("sequence", 0.7):
        assert columns[name] == about(x=0.6 / sqrt(3), y=0.2 / sqrt(3))
        assert columns[f"{name}_lately"] == about(x=0.1 + 0.5 * fade, y=0.2 * fade)
        assert columns[f"{name}_best"] == about(x=0.5, y=0.2)
        assert columns[f"{name}_source"] == about(x=2, y=2)


@pytest.fixture(scope="module")
def by_tags():
    """I wrote folk and then jazz. The crowd calls my newer item jazz, and everyone's rules lead from jazz to soul."""
    others = ("a", "x", "jazz soul"), ("a", "y", "folk"), ("b", "x", "jazz soul")
    library = site(("me", "old", "folk", 1.0), ("me", "new", "jazz", 2.0), *others)
    items, tags = library.items, library.lexicon
    book = Rulebook.of(mine_rules(library.corpus().tags, np.zeros(5, np.int32), RuleOptions()))
    model = ServedModel(
        rulebooks=(book,) * 3,
        profiles=weights(
            {"old": {"soul": 1e-9}, "new": {"jazz": 1.0}, "x": {"jazz": 0.6, "soul": 0.8}, "y": {"folk": 1.0}},
            items,
            tags,
        ),
        items_by_tag=weights({"jazz": {"x": 2.0}, "folk": {"y": 1.0}}, tags, items),
    )
    return item_columns(library, "me", model)


def test_interests(by_tags):
    length = sqrt(1 + 0.85**2)
    assert by_tags["typical"] == about(x=2 / length + 2, y=0.85 / length)


def test_tag_match(by_tags):
    length = sqrt(1 + 0.85**2)
    assert by_tags["own_tags"] == about(x=0.6 / sqrt(2), y=1 / sqrt(2))
    assert by_tags["own_tags_lately"] == about(x=0.6 / length, y=0.85 / length)
    assert by_tags["expanded_tags"] == about(x=0.8)
    assert by_tags["crowd_tags"] == about(x=0.6) and by_tags["crowd_tags_lately"] == about(x=0.6)


def test_peers():
    posts = ("me", "shared", "", 0.0), ("a", "shared", "", 0.0), ("a", "x", "", 7 * DAY), ("a", "y", "", 0.0, True)
    library = site(*posts, ("b", "y", "", 0.0))
    columns = item_columns(
        library, "me", ServedModel(neighbours=weights({"me": {"b": 0.5}}, library.users, library.users))
    )
    # The shared item has two savers, and a has two public posts, so their size is √4.
    overlap = 1 / log(4) / 2 / sqrt(2)
    assert columns["peers"] == about(x=overlap) and columns["peers_best"] == about(x=overlap)
    assert columns["peers_lately"] == about(x=1 / log(4) / 2)
    assert columns["peers_rare"] == about(x=1 / 2 / 4)
    assert columns["peers_by_tags"] == about(y=0.5)
    assert columns["peers_timely"] == about(x=overlap / 2, y=0.1)
    assert columns["peers_source"] == about(x=1) and common(columns["closest_peer"]) == overlap


def test_popularity():
    library = site(("a", "x", ""), ("b", "x", ""), ("b", "y", ""), ("c", "y", "", 0.0, True))
    assert item_columns(library, "me")["popularity"] == about(x=1, y=0.5)


def test_latent():
    library = site(("me", "mine", ""), ("a", "x", ""), ("a", "y", ""))
    vectors = np.zeros((3, SIZE), np.float32)
    vectors[:, 0] = 2, 3, -1
    model = ServedModel(factors=Factors.of(np.arange(3, dtype=np.int32), vectors, 3))
    # In one dimension, (Σ y² + λ + c y²) x = (1 + c) y. The latest item has twice the usual confidence.
    user = (1 + 2 * CONFIDENCE) * 2 / (14 + PENALTY + 2 * CONFIDENCE * 4)
    assert item_columns(library, "me", model)["latent"] == about(x=3 * user)


def test_tag_recency():
    library = site(("me", "old", "folk", 0.0), ("me", "new", "jazz", DAY), ("a", "x", "folk jazz"), ("a", "y", "folk"))
    rows = [0] * 5, [0, 1, 2, 2, 3], [0, 1, 0, 1, 0]
    vectors = ItemVectors(*np.array(rows, np.int32), np.array([1, 1, 4, 3, 1], np.float32))
    model = ServedModel(alpha=0.5, groups=np.zeros((1, 2), np.int32), communities=tuple(communities_of(vectors)))
    columns = item_columns(library, "me", model)
    # x is nearer to the old item, 0.8 against 0.6, but only the new one has a recency.
    assert columns["recency_score"] == about(x=0.5 * 0.6 + 0.5, y=0.5)
    assert columns["item_similarity"] == about(x=0.7, y=0.5)
    assert columns["recency_source"] == about(x=1, y=2)


def test_activity():
    saves = [(f"u{day}", "x", "", day * DAY) for day in (0, 90, 110, 200)]
    library = site(*saves, ("me", "mine", "", 100 * DAY), ("a", "mine", ""), ("a", "y", "", 0.0))
    columns = item_columns(library, "me", ServedModel(tables={"trend": Trend(np.array([2.5, 1], np.float32))}))
    assert columns["savers"] == about(x=4, y=1) and columns["trend"] == about(x=2.5, y=1)
    assert columns["savers_then"] == about(x=2) and columns["savers_since"] == about(x=0.75)
    assert common(columns["user_items"]) == 1 and common(columns["mainstream"]) == 2
