"""One account is one voice in whatever users share, and one or two authors still serve their visitors."""

from collections import Counter, defaultdict
from random import Random

import pytest

from tagwise.core.engine import Engine
from tagwise.core.insight.related import related_tags
from tagwise.core.insight.rules import list_rules
from tagwise.core.library.floods import overruled_items, unflooded, within_allowance
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.library.voices import least_allowance
from tagwise.core.text.folding import fold
from tests.core.support import (
    Site,
    learn,
    posts_of,
    random_post,
    recommend,
    suggest,
    tags_of,
    trained,
    untrained,
    with_built_in_weights,
)

TOPICS = {"python": "django", "bread": "rye", "jazz": "piano", "maps": "atlas"}


def crowd(users=40):
    """Each user saves five of the ten pages on each of two topics."""
    random, topics = Random(0), list(TOPICS)
    return [
        LiteralPost(f"u{n}", f"{topic}-{page}", [topic, TOPICS[topic]], random.uniform(0, 1e6), title=f"On {topic}")
        for n in range(users)
        for topic in (topics[n % 4], topics[(n + 1) % 4])
        for page in random.sample(range(10), 5)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_live_counts_cut_the_leading_account_to_its_allowance(seed):
    random, site = Random(seed), Site()
    for round in range(12):
        users = ["loud"] * 10 + [f"u{n}" for n in range(4 * round)]
        for _ in range(40):
            site.write(random_post(random, users))
        for post in random.sample(list(site.posts), 12):
            site.delete(post)
        uses = defaultdict(Counter)
        for post in site.posts.values():
            for tag in () if post.private else {*map(fold, post.tags)}:
                uses[tag][post.user] += 1
        least = least_allowance(len({user for by_user in uses.values() for user in by_user}))
        for library in site.library, site.rebuilt():
            for name, tag in site.tags.items():
                largest, *rest = [*sorted(uses[name].values(), reverse=True), 0, 0]
                assert library.vocabulary.heard[tag] == min(largest, max(2 * rest[0], least)) + sum(rest)


def test_a_flood_counts_as_twice_the_keenest_other_account():
    vocabulary = library_of(crowd() + posts_of("mal", *["python,buy-now"] * 500)).vocabulary
    assert [vocabulary.heard[vocabulary.find(tag)] for tag in ("python", "bread", "buy-now")] == [110, 100, 1]


def test_the_spelling_of_most_accounts_wins():
    posts = posts_of("mal", *["pYtHoN"] * 50) + posts_of("a", "python") + posts_of("b", "python")
    for engine in untrained(posts), untrained(posts[::-1]):
        assert [tags_of(suggest(engine, user)) for user in ("mal", "nobody")] == [["pYtHoN"], ["python"]]


def test_one_account_does_not_take_over_related_tags():
    junk = ",".join(f"junk{n}" for n in range(20))
    answer = related_tags(untrained(crowd() + posts_of("mal", *[f"python,rye,{junk}"] * 500)), "python")
    assert answer["tags"][0]["tag"] == "django"
    assert answer["tags"][0]["score"] > 0.8
    assert answer["tags"][1]["score"] < 0.02


def test_a_title_is_that_of_most_savers_whatever_the_dates():
    def title(*posts):
        return recommend(untrained(list(posts)), "nobody")["items"][0]["title"]

    welcome = [LiteralPost(f"u{n}", "page", ["x"], 100.0 + n, title="Welcome") for n in range(20)]
    moved = LiteralPost("mal", "page", [], 1.0, title="Moved")
    assert title(moved, *welcome) == title(welcome[0], moved) == "Welcome"
    assert title(*(post._replace(title=None) for post in welcome[:12]), *welcome[12:], moved) == "Welcome"


FLOODS = {
    "copies with a new tag": lambda n, post: post._replace(item=f"spam-{n}", tags=[*post.tags, "buy-now"]),
    "copies with a known tag": lambda n, post: post._replace(item=f"spam-{n}", tags=[*post.tags, "atlas"]),
    "many new tags": lambda n, post: post._replace(item=f"spam-{n}", tags=[*post.tags, *(f"j{k}" for k in range(60))]),
}


@pytest.mark.parametrize("flood", FLOODS)
def test_a_flood_teaches_a_model_little(flood):
    spam = [FLOODS[flood](n, post._replace(user="mal")) for n, post in enumerate(crowd() * 2)]
    library = library_of(crowd() + spam)
    engine = Engine(library, with_built_in_weights(learn(library)))
    rules = [rule for rule in list_rules(engine, tag="python")["rules"] if rule["antecedent"] == ["python"]]
    assert [rule["consequent"] for rule in rules if rule["confidence"] > 0.1] == ["django"]
    for user in "u3", "nobody":
        assert set(tags_of(suggest(engine, user, title="On python", n=2))) == {"python", "django"}
        assert set(tags_of(suggest(engine, user, tags=["python"], strategy="rules"))) <= {*TOPICS, *TOPICS.values()}


@pytest.mark.parametrize("authors", [1, 2])
def test_one_or_two_authors_serve_their_visitors(authors):
    posts = [post._replace(user=f"author-{n % authors}", item=f"page-{n}") for n, post in enumerate(crowd())]
    engine = trained(posts)
    assert engine.library.vocabulary.heard.tolist() == engine.library.vocabulary.public.tolist()
    assert tags_of(suggest(engine, "visitor", tags=["bread"], strategy="rules"))[0] == "rye"
    assert set(tags_of(suggest(engine, "visitor", title="On jazz", n=2))) == {"jazz", "piano"}
    assert len(recommend(engine, None, tags=["jazz"], n=20)["items"]) == 20


def test_only_a_flood_of_a_shared_tag_is_overruled_on_items():
    pages = sorted({post.item for post in crowd()})
    flood = [LiteralPost("mal", item, ["rye", "staff-pick"]) for item in [*pages, *(f"own-{n}" for n in range(30))]]
    library = library_of([*crowd(), *flood, LiteralPost("u0", "jazz-0", ["rye"], private=True)])
    overruled = {tag: overruled_items(library, library.lexicon.find(tag)) for tag in ("rye", "bread", "staff-pick")}
    assert sorted(library.items.many(overruled["rye"])) == [page for page in pages if not page.startswith("bread")]
    assert len(overruled["bread"]) == len(overruled["staff-pick"]) == 0


@pytest.mark.parametrize(("tags", "kept"), [(lambda n: "buy-now", 0), (lambda n: f"junk{n}", 40)])
def test_a_flood_is_near_few_requests(tags, kept):
    """Each of the others has 20 taggings, so the allowance of all taggings is 40."""
    site = Site(crowd() + posts_of("mal", *map(tags, range(100)), start=100))
    for library in site.library, site.rebuilt():
        latest = library.corpus().post[::-1].copy()
        assert unflooded(library, within_allowance(library, latest)).tolist() == [*latest[:kept], *latest[100:]]
