"""One account is one voice in whatever users share, and one or two authors still serve their visitors."""

from collections import Counter, defaultdict
from random import Random

import pytest

from tagwise.core.insight.related import related_tags
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.library.voices import least_allowance
from tagwise.core.text.folding import fold
from tests.core.support import Site, posts_of, random_post, suggest, tags_of, untrained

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
