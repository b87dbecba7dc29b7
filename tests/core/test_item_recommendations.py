"""Filters, paging, diversity, visitors, similar items and dismissals."""

from collections import defaultdict
from itertools import combinations

import pytest

from tagwise.core.items.queries import ItemFilter, SimilarQuery
from tagwise.core.library.literal import LiteralPost
from tagwise.core.text.folding import fold
from tests.core.support import HEAVY, LIGHT, MIDDLING, items_of, recommend, trained, untrained

both_strategies = pytest.mark.parametrize("strategy", ["blend", "recency"])


@pytest.fixture(scope="module")
def tags_by_item(bookmarks):
    tags = defaultdict(set)
    for post in bookmarks:
        if not post.private:
            tags[post.item].update(map(fold, post.tags))
    return dict(tags)


@pytest.fixture(scope="module")
def on_python(bookmarks):
    items = [post.item for post in bookmarks if "python" in post.tags and not post.private]
    return max(items, key=items.count)


@both_strategies
def test_filters_give_exactly_the_items_that_pass(engine, bookmarks, tags_by_item, strategy):
    unread = set(tags_by_item) - {post.item for post in bookmarks if post.user == MIDDLING}
    python = {item for item in unread if "python" in tags_by_item[item]}
    rival = min(tag for item in python for tag in tags_by_item[item] - {"python"})
    both, dropped = {item for item in python if rival in tags_by_item[item]}, sorted(python)[:3]
    for only, expected in (
        (ItemFilter(["Python"]), python),
        (ItemFilter(["python", rival]), both),
        (ItemFilter(["python"], [rival, "unheard of"]), python - both),
        (ItemFilter(["python"], (), [*dropped, "unheard of"]), python - set(dropped)),
        (ItemFilter((), ["python"]), unread - python),
        (ItemFilter(["unheard of"]), set()),
    ):
        assert set(items_of(recommend(engine, MIDDLING, strategy=strategy, only=only, n=1000))) == expected
        assert len(items_of(recommend(engine, MIDDLING, strategy=strategy, only=only, n=5))) == min(5, len(expected))


@both_strategies
@pytest.mark.parametrize("query", [{}, {"diversity": 0.6}, {"only": ItemFilter((), ["python"])}], ids=list)
@pytest.mark.parametrize("user", [HEAVY, LIGHT, "nobody"])
def test_pages_join_up_to_the_whole_ranking(engine, user, strategy, query):
    whole = items_of(recommend(engine, user, strategy=strategy, n=420, **query))
    pages = [recommend(engine, user, strategy=strategy, n=70, offset=offset, **query) for offset in range(0, 420, 70)]
    assert [item for page in pages for item in items_of(page)] == whole


@both_strategies
def test_diversity_keeps_the_best_item_and_makes_the_rest_less_alike(engine, tags_by_item, strategy):
    def overlap(items):
        return sum(len(tags_by_item[one] & tags_by_item[other]) for one, other in combinations(items, 2))

    plain, varied = (items_of(recommend(engine, HEAVY, strategy=strategy, n=10, diversity=d)) for d in (0, 0.8))
    assert varied[0] == plain[0]
    assert overlap(varied) < overlap(plain) / 2


@both_strategies
def test_a_dismissal_counts_at_once_for_one_user_and_can_be_undone(engine, strategy):
    library, before = engine.library, recommend(engine, HEAVY, strategy=strategy)
    others, first = recommend(engine, LIGHT, strategy=strategy, n=1000), items_of(before)[0]
    library.dismiss(library.users.find(HEAVY), library.items.find(first), True)
    assert first not in items_of(recommend(engine, HEAVY, strategy=strategy, n=1000))
    assert recommend(engine, LIGHT, strategy=strategy, n=1000) == others
    library.dismiss(library.users.find(HEAVY), library.items.find(first), False)
    assert recommend(engine, HEAVY, strategy=strategy) == before


@pytest.mark.parametrize("given", ["items", "tags"])
def test_a_visitor_gets_items_on_the_subject_that_they_name(engine, tags_by_item, on_python, given):
    def on_subject(**query):
        items = items_of(recommend(engine, None, n=10, **query))
        return sum("python" in tags_by_item[item] for item in items)

    assert on_subject(**{given: [on_python if given == "items" else "python"]}) >= 6 > on_subject()


def test_similar_items_share_the_subject_and_take_filters_and_paging(engine, tags_by_item, on_python):
    def similar(**query):
        return items_of(engine.similar_items(SimilarQuery(on_python, **query)))

    assert all("python" in tags_by_item[item] for item in similar(n=5))
    assert similar(n=5) + similar(n=5, offset=5) == similar(n=10)
    assert similar(n=5, only=ItemFilter(exclude_items=similar(n=1))) == similar(n=5, offset=1)
    assert similar(only=ItemFilter(exclude_tags=["python"]))
    assert not any("python" in tags_by_item[item] for item in similar(only=ItemFilter(exclude_tags=["python"])))
    assert engine.similar_items(SimilarQuery("unheard of"))["items"] == []


@pytest.mark.parametrize("build", [untrained, trained])
def test_similar_items_within_a_private_library(build):
    notes = {"Rye loaf": ["bread", "rye"], "Rye crackers": ["bread", "rye"], "Bagels": ["bread"], "Bebop": ["jazz"]}
    engine = build([LiteralPost("me", f"note {n}", notes[title], n, True, title) for n, title in enumerate(notes)])
    found = engine.similar_items(SimilarQuery("note 0", "me", own_only=True))["items"]
    assert [entry["title"] for entry in found] == ["Rye crackers", "Bagels"]
    assert engine.similar_items(SimilarQuery("note 0", "somebody else", own_only=True))["items"] == []


def test_a_catalogue_entry_can_be_recommended_and_its_title_wins():
    posts = [LiteralPost("a", "saved", ["x"], 1.0, title="A user's title")]
    engine = untrained(posts, {"saved": ("The site's title", None), "listed": ("Never saved", None)})
    found = [(entry["item"], entry["title"]) for entry in recommend(engine, "b")["items"]]
    assert found == [("saved", "The site's title"), ("listed", "Never saved")]


def test_a_reason_from_similar_users_names_an_item_that_they_share():
    saved = {"me": ["shared", "only mine"], "peer": ["shared", "new"], "stranger": ["elsewhere"]}
    posts = [LiteralPost(user, item, [], at) for user, items in saved.items() for at, item in enumerate(items)]
    first = recommend(untrained(posts), "me")["items"][0]
    assert first["item"] == "new"
    assert first["reason"] == {"kind": "similar_users", "text": "Saved by people who saved “shared”"}
