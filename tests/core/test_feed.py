"""What a host needs of a feed: new items at once, filters, views, a fair share, drafts and audiences."""

import pytest

from tagwise.core.engine import Engine
from tagwise.core.items.queries import AudienceQuery, ItemFilter, SimilarQuery
from tagwise.core.library.literal import LiteralPost
from tagwise.core.library.views import MICROS, OPENED, SHOWN_SECONDS
from tagwise.core.text.addresses import page_code
from tests.core.support import NOW, Site, learn, recommend, untrained

DAY = 86400
WORDS = {"bread": "Rye loaf", "bikes": "Chain gears", "chess": "Opening gambit", "birds": "Heron nest"}
TOPICS = list(WORDS)


def crowd():
    """User n has saved a third of the 60 pages on topic n."""
    return [
        LiteralPost(f"u{n}", f"{topic}-{k}", [topic], NOW - DAY * (1 + (7 * n + 11 * k) % 200), title=WORDS[topic])
        for n in range(36)
        for topic in [TOPICS[n % 4]]
        for k in range(60)
        if (k + n // 4) % 3 == 0 or k == n
    ]


@pytest.fixture(scope="module")
def learned():
    return learn(Site(crowd()).rebuilt())


@pytest.fixture
def site():
    return Site(crowd())


@pytest.fixture
def engine(site, learned):
    return Engine(site.library, learned)


def feed(engine, user, **query):
    return [row["item"] for row in recommend(engine, user, **query)["items"]]


def view(site, user, items, shown, ago=0):
    expires = int((NOW - ago + SHOWN_SECONDS) * MICROS)
    site.library.views.put(site.user(user), [(page_code(item), expires, shown) for item in items])


@pytest.mark.parametrize("known_by", ["post", "title", "entry's tags"])
def test_a_new_item_reaches_its_readers_with_no_training(site, engine, known_by):
    feed(engine, "u0")
    if known_by == "post":
        site.write(LiteralPost("author", "fresh", ["bread"], NOW))
    else:
        title, tags = ("Rye loaf", []) if known_by == "title" else (None, [site.spelling("bread")])
        site.library.put_item(site.item("fresh"), "fresh", title, None, True, False, NOW, tags)
    assert "fresh" in feed(engine, "u0", n=30) and "fresh" not in feed(engine, "u1", n=30)


def test_a_private_post_or_a_future_date_makes_nothing_new(site, engine):
    before = recommend(engine, "u0")
    site.write(LiteralPost("author", "secret", ["bread"], NOW, private=True))
    assert recommend(engine, "u0") == before
    site.write(LiteralPost("author", "later", ["bread"], NOW + 30 * DAY))
    assert "later" not in feed(engine, "u0", n=30)
    assert "later" in feed(engine, "u0", n=30, now=NOW + 30 * DAY)


@pytest.mark.parametrize("strategy", ["blend", "recency"])
def test_only_permitted_items_are_offered(site, engine, strategy):
    site.write(LiteralPost("a", "secret", [], private=True))
    permitted = ["birds-1", "bread-1", "bread-0", "secret", "unknown"]
    assert feed(engine, "u0", strategy=strategy, only=ItemFilter(include_items=permitted)) == ["bread-1", "birds-1"]
    assert feed(engine, "u0", strategy=strategy, only=ItemFilter(include_items=[])) == []


@pytest.mark.parametrize("strategy", ["blend", "recency"])
def test_since_counts_from_an_items_first_public_post_or_its_entry(site, engine, strategy):
    for item in "fresh", "bread-1", "published":
        site.write(LiteralPost("author", item, ["other"], NOW))
    site.write(LiteralPost("recluse", "fresh", [], NOW - 9 * DAY, private=True))
    site.library.put_item(site.item("published"), "published", None, None, True, False, NOW - 9 * DAY)
    assert feed(engine, "u0", strategy=strategy, only=ItemFilter(since=NOW)) == ["fresh"]


def test_an_entrys_tags_count_in_filters(site, engine):
    site.library.put_item(site.item("entry"), "entry", None, None, True, False, 0.0, [site.spelling("section")])
    assert feed(engine, "u0", only=ItemFilter(require_tags=["section"])) == ["entry"]
    assert "entry" not in feed(engine, "u0", n=1000, only=ItemFilter(exclude_tags=["section"]))


@pytest.mark.parametrize("strategy", ["blend", "recency"])
def test_shown_items_sink_for_a_while_and_for_that_user_alone(site, engine, strategy):
    first, others = feed(engine, "u0", n=10, strategy=strategy), recommend(engine, "u4", strategy=strategy)
    view(site, "u0", first, 1)
    assert not set(first) & set(feed(engine, "u0", n=70, strategy=strategy))
    assert set(first) < set(feed(engine, "u0", n=1000, strategy=strategy))
    assert recommend(engine, "u4", strategy=strategy) == others
    view(site, "u0", first, 1, ago=6 * DAY)
    assert set(first) < set(feed(engine, "u0", n=20, strategy=strategy))
    view(site, "u0", first, 9, ago=8 * DAY)
    assert feed(engine, "u0", n=10, strategy=strategy) == first


def test_an_opened_item_is_not_offered_again_and_is_a_weak_interest(site, engine):
    view(site, "reader", ["chess-1"], OPENED)
    assert "chess-1" not in feed(engine, "reader", n=1000)
    assert all(item.startswith("chess") for item in feed(engine, "reader", n=10))
    view(site, "u0", ["chess-1"], OPENED)
    assert sum(item.startswith("bread") for item in feed(engine, "u0", n=10)) >= 7


def test_one_stranger_has_two_places_a_page(site, engine):
    for n in range(300):
        site.write(LiteralPost("mal", f"spam-{n}", ["bread"], NOW, title="Rye loaf"))
    for user in "u0", "u1", "nobody":
        offered = [item.startswith("spam") for item in feed(engine, user, n=70)]
        assert sum(offered[:20]) <= 2 and sum(offered) <= 8


def found(engine, **query):
    return [row["item"] for row in engine.similar_items(SimilarQuery(**{"item": None, **query}))["items"]]


def test_a_draft_finds_public_items_by_their_rarer_words_the_askers_own_included():
    titles = {"tax": "Startup tax return", "name": "Startup name", "logo": "Startup logo", "cat": "Cat food"}
    posts = [LiteralPost(item, item, [], title=title) for item, title in titles.items()]
    engine = untrained([*posts, LiteralPost("tax", "secret", [], private=True, title="Startup tax")])
    assert found(engine, user="tax", title="Taxes of a startup")[0] == "tax"
    assert set(found(engine, title="Taxes of a startup")) == {"tax", "name", "logo"}
    assert found(engine, user="tax", own_only=True, title="Taxes of a startup") == ["secret", "tax"]
    assert found(engine) == []


def test_a_users_own_library_spells_an_item_as_they_did():
    mine, theirs = "http://example.org/p#mine", "https://example.org/p?utm_source=secret"
    posts = [LiteralPost(user, item, ["x"], private=True) for user, item in (("a", theirs), ("me", mine))]
    assert found(untrained(posts), user="me", own_only=True, tags=["x"]) == [mine]


def readers(engine, item, n=20):
    return [row["user"] for row in engine.audience(AudienceQuery(item, NOW, n))["users"]]


def test_an_audience_is_those_who_saved_the_like_in_public_and_do_not_know_the_item(site, engine):
    site.write(LiteralPost("author", "fresh", ["chess"], NOW))
    site.write(LiteralPost("recluse", "chess-1", ["chess"], NOW, private=True))
    site.write(LiteralPost("u2", "fresh", [], NOW, private=True))
    site.dismiss("u6", "fresh", True)
    view(site, "u10", ["fresh"], OPENED)
    assert set(readers(engine, "fresh")) == {f"u{n}" for n in range(14, 36, 4)}
    assert readers(engine, "fresh", 2) == readers(engine, "fresh")[:2]


def test_an_item_that_may_not_be_recommended_has_no_audience(site, engine):
    site.write(LiteralPost("author", "secret", ["chess"], NOW, private=True))
    site.describe("chess-1", None, True)
    assert readers(engine, "secret") == readers(engine, "chess-1") == readers(engine, "unknown") == []
