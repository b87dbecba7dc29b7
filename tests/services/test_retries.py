"""Changes that arrive late, or twice."""

import itertools
import random
import time

import pytest

from tagwise.records import Deletion, PostWrite
from tagwise.services import posts
from tagwise.services.writing import upkeep
from tagwise.storage import tombstones
from tests.support.stored import dump, execute, query

NOW, DAY = time.time(), 86_400


def write(db, tags=None, user="al", item="x", **fields):
    return posts.write_posts(db, user, [PostWrite(item, tags, **fields)], default_private=False)


def standing(db, user="al"):
    return {post.item: (post.tags, post.private) for post in posts.list_posts(db, user).posts}


def test_an_older_change_loses_and_says_so(db):
    write(db, ["new"], private=True, modified=NOW - 10)
    late = write(db, ["old"], private=False, modified=NOW - 20)
    assert (late.ignored_items, late.updated, late.unchanged, late.posts[0].tags) == (["x"], 0, 0, ("new",))
    refused = posts.delete_post(db, "al", "x", NOW - 20)
    assert (refused.deleted, refused.ignored, refused.post.tags) == (False, True, ("new",))
    assert posts.replace_posts(db, "al", [], default_private=False, modified=NOW - 20).ignored == 1
    assert standing(db) == {"x": (("new",), True)}
    assert write(db, private=False, modified=NOW - 5).updated == 1
    assert standing(db) == {"x": (("new",), False)}


@pytest.mark.parametrize("seed", range(4))
def test_any_order_and_any_repeats_end_as_the_host_did(db, seed):
    chance = random.Random(seed)
    history, host = [], {}
    for step in range(12):
        item, modified = chance.choice("xyz"), NOW - 100 + step
        if chance.random() < 0.3:
            history.append(Deletion(item, modified))
            host.pop(item, None)
        else:
            host[item] = (chance.choice("ab"),), chance.random() < 0.5
            history.append(PostWrite(item, host[item][0], private=host[item][1], modified=modified))
    for change in chance.sample(history * 2, len(history) * 2):
        if isinstance(change, Deletion):
            posts.delete_post(db, "al", change.item, change.modified)
        else:
            posts.write_posts(db, "al", [change], default_private=False)
    assert standing(db) == host


def test_a_tie_neither_publishes_nor_revives(db):
    write(db, ["a"], private=True, modified=NOW)
    write(db, ["renamed"], private=False, modified=NOW)
    assert standing(db) == {"x": (("renamed",), True)}
    assert posts.delete_post(db, "al", "x", NOW).deleted
    assert write(db, ["a"], modified=NOW).ignored


def test_an_erased_user_is_not_recreated_and_a_repeated_erasure_spares_their_return(db):
    write(db, ["a"], modified=NOW - 30)
    assert posts.erase_user(db, "al", NOW - 20).deleted
    assert write(db, ["a"], modified=NOW - 30).ignored
    assert write(db, ["a"], item="never arrived", modified=NOW - 25).ignored
    assert query(db, "SELECT * FROM users") == []
    assert write(db, ["back"], modified=NOW - 10).added
    assert posts.erase_user(db, "al", NOW - 20).ignored
    assert standing(db) == {"x": (("back",), False)}
    assert posts.erase_user(db, "al", NOW - 15).deleted, "a new erasure takes everything"
    assert write(db, ["back"], modified=NOW - 10).ignored


def test_without_modified_an_older_dated_write_never_publishes(db):
    write(db, ["a"], time=NOW, private=True)
    for removed in (False, False, True, False):
        if removed:
            posts.delete_post(db, "al", "x")
        write(db, ["b"], time=NOW - DAY, private=False)
        assert standing(db) == {"x": (("b",), True)}
    write(db, time=NOW, private=False)
    assert standing(db) == {"x": (("b",), False)}


REMOVALS = {
    "delete": lambda db: [posts.delete_post(db, "al", item) for item in ("x", "x", "shared")],
    "replace": lambda db: posts.replace_posts(db, "al", [], default_private=False),
    "erase": lambda db: posts.erase_user(db, "al"),
}


@pytest.mark.parametrize("removal", REMOVALS)
def test_a_removed_private_post_that_is_written_again_stays_private(db, removal):
    write(db, ["a"], private=True)
    write(db, ["a"], item="shared")
    REMOVALS[removal](db)
    for item in ("x", "shared"):
        write(db, ["b"], item=item)
    assert standing(db) == {"x": (("b",), True), "shared": (("b",), False)}


def test_neither_a_wrong_clock_nor_a_proposal_blocks_the_hosts_changes(db):
    write(db, ["a"], modified=NOW + 3650 * DAY)
    assert write(db, ["b"], modified=time.time()).updated
    write(db, [], item="backlog", modified=NOW - 20)
    write(db, item="backlog", machine_tags=["guess"])
    assert write(db, ["typed"], item="backlog", modified=NOW - 10).updated


def test_what_is_remembered_names_nobody_and_expires(db):
    for user, private in itertools.product(("secret-al", "secret-bo"), (True, False)):
        write(db, ["a"], user, f"secret-{private}", private=private)
    posts.delete_post(db, "secret-al", "secret-True")
    posts.delete_post(db, "secret-al", "secret-never")
    for user in ("secret-al", "secret-bo"):
        posts.erase_user(db, user)
    assert "secret" not in repr(dump(db))
    assert not upkeep.keep_up(db)
    assert query(db, "SELECT count(*) FROM tombstones") == [(5,)]
    execute(db, f"UPDATE tombstones SET created_at = created_at - {tombstones.KEPT_SECONDS + 1}")
    upkeep.keep_up(db)
    assert query(db, "SELECT * FROM tombstones") == []
