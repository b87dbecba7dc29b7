from collections import Counter
from random import Random

import numpy as np
import pytest

from tagwise.core.insight.paging import highest
from tagwise.core.insight.search import list_tags, list_users
from tagwise.core.library.names import Names
from tagwise.core.text.folding import fold
from tests.core.support import HEAVY, posts_of, tags_of, untrained


def test_a_page_is_a_slice_of_the_order_by_count_and_name():
    random, names = Random(0), Names()
    texts = [f"{stem}{n}" for stem in ("a", "a long shared start ", "é", "名") for n in range(100)]
    random.shuffle(texts)
    names.extend(np.arange(len(texts)), texts)
    for _ in range(100):
        ids = np.array(random.sample(range(len(texts)), random.randrange(len(texts))), np.int32)
        counts = np.array(random.choices([0, 1, 2**31 - 1], [1, 20, 1], k=len(ids)), np.int32)
        n, offset = random.randrange(1, 20), random.randrange(len(ids) + 5)
        order = sorted(range(len(ids)), key=lambda at: (-counts[at], texts[ids[at]]))
        assert highest(counts, ids, names, n, offset).tolist() == order[offset : offset + n]


def test_tags_that_tie_do_not_tell_which_somebody_had_in_private():
    guesses = posts_of("eve", "gull", "falcon,eagle", private=True)
    for secrets in [], posts_of("al", "falcon", private=True):
        assert tags_of(list_tags(untrained(secrets + guesses), user="eve")) == ["eagle", "falcon", "gull"]


@pytest.mark.parametrize("user", [None, "secretive"])
def test_pages_of_tags_hold_the_public_counts_and_the_askers_own(bookmarks, user):
    posts = bookmarks + posts_of("secretive", "python,hush", private=True)
    engine, found, offset = untrained(posts), [], 0
    while offset is not None:
        page = list_tags(engine, user=user, n=40, offset=offset)
        found, offset = found + page["tags"], page["next"]
    expected = Counter(tag for p in posts if not p.private or p.user == user for tag in set(map(fold, p.tags)))
    assert {fold(use["tag"]): use["posts"] for use in found} == expected
    assert [use["posts"] for use in found] == sorted(expected.values(), reverse=True)
    assert page["total"] == len(expected)


@pytest.mark.parametrize(
    ("query", "tags"),
    [
        ("ART", ["art", "Street Art", "charts"]),
        ("street-a", ["Street Art"]),
        ("cafe", ["cafés"]),
        ("理", ["料理"]),
        ("tra", []),
        ("hush", []),
    ],
)
def test_searching_tags(query, tags):
    posts = posts_of("a", "charts,Street Art,art", "Street Art,cafés,料理") + posts_of("b", "hush,art", private=True)
    assert tags_of(list_tags(untrained(posts), query)) == tags


def test_searching_users():
    engine = untrained(posts_of("ann", "") + posts_of("Joanna", "a,b") + posts_of("Анна", "a", private=True))

    def names(query):
        return [entry["user"] for entry in list_users(engine, query)["users"]]

    assert names("") == ["Joanna", "Анна", "ann"]
    assert (names("ann"), names("JO"), names("нн"), names("x")) == (["ann", "Joanna"], ["Joanna"], ["Анна"], [])
    engine.library.remove_user(1)
    assert names("") == ["Анна", "ann"]


def test_users_come_with_their_counts_and_levels(engine, bookmarks):
    users = list_users(engine, n=1000)["users"]
    own = [post for post in bookmarks if post.user == HEAVY]
    taggings = sum(len(set(map(fold, post.tags))) for post in own)
    assert {"user": HEAVY, "posts": len(own), "tag_count": taggings, "granularity": "individual"} in users
    assert Counter(user["granularity"] for user in users) == engine.users_by_granularity()


def test_an_empty_site_has_empty_lists():
    assert list_tags(untrained([]), "a") == {"tags": [], "total": 0, "next": None}
    assert list_users(untrained([]), "a") == {"users": [], "total": 0, "next": None}
