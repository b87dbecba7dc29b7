import numpy as np
import pytest

from tagwise.core.library.corpus import UNDATED
from tagwise.core.library.literal import LiteralPost as Post
from tagwise.core.library.literal import library_of
from tagwise.core.model.stored import Groups
from tagwise.evaluation.peers.items import ItemBaselines
from tagwise.evaluation.peers.tags import TagBaselines

POSTS = [
    Post("ann", "a", ["old"], 0),
    Post("ann", "b", ["old"], 1),
    Post("ann", "c", ["fresh"], 1000),
    Post("bob", "a", ["old"], 2),
    Post("bob", "x", ["bobs"], 3),
    Post("cy", "x", ["crowd"]),
    Post("cy", "y", ["crowd"]),
    Post("di", "x", ["crowd"], 4),
    Post("di", "y", ["crowd"], 5),
    Post("ed", "y", [], 6),
    Post("bob", "diary", ["secret"], 7, private=True),
]


def tag_methods(library):
    return TagBaselines(library, library.corpus()).by_name()


def item_methods(library):
    corpus = library.corpus()
    users = np.unique(corpus.public.user)
    return ItemBaselines(corpus, library.catalogue.hidden, Groups(users, users * 0, users // 2), 0).by_name()


def suggest(method, user, item, n=10, at=1000.0, posts=POSTS):
    library = library_of(posts)
    tags = tag_methods(library)[method](library.users.find(user), library.items.find(item), at, n)
    return [library.lexicon.tags.name(tag) for tag in tags]


def recommend(method, user, n=10, posts=POSTS, hide=None):
    library = library_of(posts)
    if hide:
        library.put_item(library.items.find(hide), hide, None, None, False, True)
    return [library.items.name(item) for item in item_methods(library)[method](library.users.find(user), n)]


@pytest.mark.parametrize("method", tag_methods(library_of([])))
class TestEveryTagBaseline:
    @pytest.mark.parametrize("user", ["ann", "cy", "ed", "unknown"])
    @pytest.mark.parametrize("item", ["x", "diary", "unknown"])
    @pytest.mark.parametrize("at", [1000.0, UNDATED])
    def test_offers_each_public_tag_once_and_no_private_one(self, method, user, item, at):
        tags = suggest(method, user, item, at=at)
        assert sorted(tags) == ["bobs", "crowd", "fresh", "old"]
        assert suggest(method, user, item, 2, at) == tags[:2]

    def test_has_nothing_to_say_without_data(self, method):
        assert suggest(method, "ann", "x", posts=[]) == []
        assert suggest(method, "ann", "diary", posts=POSTS[-1:]) == []


@pytest.mark.parametrize("method", item_methods(library_of([])))
class TestEveryItemBaseline:
    @pytest.mark.parametrize("user", ["ann", "bob", "cy", "unknown"])
    def test_offers_distinct_public_items_that_are_new_to_the_user(self, method, user):
        items = recommend(method, user)
        assert len(items) == len(set(items))
        assert not set(items) & {"diary", *(post.item for post in POSTS if post.user == user)}
        assert items == recommend(method, user)

    def test_keeps_to_the_size(self, method):
        assert len(recommend(method, "unknown", 2)) == 2

    def test_leaves_out_hidden_items(self, method):
        assert "x" in recommend(method, "ann")
        assert "x" not in recommend(method, "ann", hide="x")

    def test_has_nothing_to_say_without_data(self, method):
        assert recommend(method, "ann", posts=[]) == []
        assert recommend(method, "bob", posts=POSTS[-1:]) == []


def test_each_tag_baseline_follows_its_own_evidence():
    assert suggest("most popular", "ann", "unknown", 2) == ["crowd", "old"]
    assert suggest("MP_u,r", "ann", "unknown", 2) == ["old", "fresh"]
    assert suggest("BLL_AC+MP_r", "ann", "unknown", 2) == ["fresh", "old"]
    assert suggest("user-kNN", "ann", "x", 2) == ["bobs", "crowd"]


def test_an_items_tags_activate_the_users_associated_tags():
    posts = [
        Post("ann", "a", ["one"], 0),
        Post("ann", "b", ["two"], 10),
        Post("bob", "c", ["one", "cue"], 0),
        Post("bob", "x", ["cue"], 0),
    ]
    assert suggest("BLL_AC+MP_r", "ann", "unknown", 2, posts=posts) == ["two", "one"]
    assert suggest("BLL_AC+MP_r", "ann", "x", 3, posts=posts) == ["cue", "one", "two"]


def test_each_item_baseline_follows_its_own_evidence():
    assert recommend("most popular", "bob") == ["y", "b", "c"]
    assert recommend("community popularity", "bob") == ["b", "c"]
    assert recommend("user-kNN", "ed", 1) == ["x"]
    assert sorted(recommend("random", "bob")) == ["b", "c"]
