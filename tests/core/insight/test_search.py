from collections import Counter
from random import Random

import numpy as np
import pytest

from tagwise.core.insight.paging import highest
from tagwise.core.insight.search import list_tags, list_users
from tagwise.core.text.folding import fold
from tests.core.support import HEAVY, posts_of, tags_of, untrained


def test_a_page_is_a_slice_of_the_stable_order():
    random = Random(0)
    for _ in range(300):
        counts = np.array(random.choices([0, 1, 2, 2**31 - 1], k=random.randrange(30)), np.int32)
        n, offset = random.randrange(1, 20), random.randrange(35)
        assert highest(counts, n, offset).tolist() == np.argsort(-counts, kind="stable")[offset : offset + n].tolist()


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
