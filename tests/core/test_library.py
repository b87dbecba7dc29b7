"""A library that took changes one at a time equals one built afresh."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from tagwise.core.engine import Engine
from tagwise.core.items.queries import SimilarQuery
from tagwise.core.library.literal import library_of
from tagwise.core.library.tally import unpacked
from tagwise.core.library.timelines import link
from tagwise.core.model.served import ServedModel
from tagwise.core.text.folding import fold
from tests.core.support import (
    ITEMS,
    USERS,
    Site,
    change_at_random,
    learn,
    posts_of,
    recommend,
    suggest,
    tags_of,
    untrained,
)


def counts_of(library, site):
    users, items, tags = range(len(site.users)), range(len(site.items)), np.arange(len(site.tags), dtype=np.int32)
    vocabulary = library.vocabulary
    return {
        "sizes": library.sizes(),
        "histories": [library.user_posts[user].tolist() for user in users],
        "tag counts": [library.tag_count(user) for user in users],
        "user tags": [vocabulary.user_tags[user].tolist() for user in users],
        "spellings": [vocabulary.spell_many(tags, user) for user in users],
        "dismissed": [library.dismissed[user].tolist() for user in users],
        "item posts": [library.item_posts[item].tolist() for item in items],
        "item tags": [library.item_tags[item].tolist() for item in items],
        "public": (vocabulary.public[tags].tolist(), library.savers[items].tolist(), library.public_posts),
        "heard": vocabulary.heard[tags].tolist(),
        "popular": (vocabulary.popular().tolist(), library.popular_items().tolist()),
    }


def answers_of(engine):
    for user, item in zip([*USERS, "nobody"], ITEMS[::3], strict=False):
        yield suggest(engine, user, item=item, title="Café bread 料理", n=10)
        yield suggest(engine, user, tags=["python"], n=10)
        yield suggest(engine, user, tags=["python"], n=10, strategy="rules")
        yield suggest(engine, user, prefix="we", spaces=False)
        yield recommend(engine, user)
        yield recommend(engine, user, strategy="recency")
        yield engine.similar_items(SimilarQuery(item, user))
        yield engine.similar_items(SimilarQuery(item, user, own_only=True))


@pytest.mark.parametrize("seed", range(6))
def test_live_counts_equal_fresh_ones_and_plain_counting(seed):
    site, random = Site(), Random(seed)
    for _ in range(5):
        library = change_at_random(site, random, 60).library
        assert counts_of(library, site) == counts_of(site.rebuilt(), site)
        for name in USERS:
            own = Counter(tag for post in site.posts.values() if post.user == name for tag in {*map(fold, post.tags)})
            tags, uses = unpacked(library.vocabulary.user_tags[library.users.find(name)])
            assert dict(zip(library.lexicon.tags.many(tags), uses.tolist(), strict=True)) == own


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_live_answers_equal_fresh_ones(seed, with_model):
    random = Random(seed)
    site = change_at_random(Site(), random, 100)
    site.library = site.rebuilt()
    learned = learn(site.library, stereotype_from=10, individual_from=25) if with_model else ServedModel.none()
    live = Engine(site.library, learned)
    for _ in range(3):
        change_at_random(site, random, 40)
        assert list(answers_of(live)) == list(answers_of(Engine(site.rebuilt(), learned)))


def test_posts_held_out_and_put_back_leave_both_libraries_whole():
    site = change_at_random(Site(), Random(0), 200)
    before, held = counts_of(site.library, site), list(site.posts)[::3]
    part = site.library.without(np.array(held))
    assert part.sizes()["posts"] == len(site.posts) - len(held)
    for post in held * 2:
        part.copy_post(site.library, post)
    assert counts_of(part, site) == counts_of(site.library, site) == before


def test_changes_may_be_repeated_and_may_name_ids_that_were_never_seen():
    site = change_at_random(Site(), Random(1), 100)
    before = counts_of(site.library, site)
    for post in list(site.posts.values()):
        site.write(post)
    site.library.remove_post(10_000)
    site.library.remove_user(10_000)
    site.library.dismiss(10_000, 10_000, False)
    assert counts_of(site.library, site) == before


@pytest.mark.parametrize(
    "fault", [{"user": 99}, {"user": -1}, {"item": 9999}, {"spelling_ids": [0, 9999]}, {"spelling_ids": [-1]}]
)
def test_a_post_that_names_an_unknown_id_changes_nothing(fault):
    site = change_at_random(Site(), Random(1), 50)
    before, fields = counts_of(site.library, site), {"user": 0, "item": 0, "spelling_ids": [0]} | fault
    with pytest.raises(LookupError):
        site.library.put_post(next(iter(site.posts)), time=1.0, private=False, title=None, text=None, **fields)
    assert counts_of(site.library, site) == before


def test_a_timeline_refuses_to_lose_a_post_that_it_lacks():
    library = library_of(posts_of("a", "x", "y") + posts_of("b", "z"))
    for row in 0, 99:
        with pytest.raises(LookupError):
            link(library.user_posts, row, 2, library.posts.time, -1)
    assert (library.user_posts[0].tolist(), library.user_posts[1].tolist()) == ([0, 1], [2])


def test_ids_may_jump_past_the_library_and_the_model(engine):
    library = engine.library
    library.put_user(5000, "far")
    library.put_item(6000, "https://example.org/far", None, None, False, False)
    library.put_spelling(7000, 8000, "Distant")
    library.put_post(90_000, 5000, 6000, 1.0, False, [7000], "Far away", None)
    assert "Distant" in tags_of(suggest(engine, "nobody", item="https://example.org/far"))
    assert len(recommend(engine, "far")["items"]) == 70


def test_answers_use_the_users_own_spelling_else_the_commonest_public_one():
    posts = posts_of("a", "NYC", "NYC") + posts_of("b", "nyc") + posts_of("c", *["Nyc"] * 3, private=True)
    engine = untrained(posts)
    assert [tags_of(suggest(engine, user)) for user in "abcd"] == [["NYC"], ["nyc"], ["Nyc"], ["NYC"]]


def test_a_merged_name_means_its_target():
    library = library_of(posts_of("a", "adtech,privacy"))
    library.alias("Advertising", library.vocabulary.find("adtech"))
    assert tags_of(suggest(Engine(library, ServedModel.none()), "a", tags=["advertising"])) == ["privacy"]
