import random
import secrets
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tagwise import limits
from tagwise.errors import Invalid, NotFound, TooLarge
from tagwise.records import UNDATED, Post, PostWrite
from tagwise.services import posts
from tests.support.stored import dump, query, save


def test_a_post_comes_back_as_typed(db):
    tags = ["Zebra", " machine  Learning ", "C++", "ZEBRA", "", "C#", "a\tb\\N"]
    save(db, "a/b", "https://x/?a=1%2F", tags, time=1700000000.123456, title="T", text="x\r\ny", private=True)
    kept = ("Zebra", "machine  Learning", "C++", "C#", "a\tb\\N")
    expected = Post("a/b", "https://x/?a=1%2F", kept, 1700000000.123456, "T", "x\r\ny", True)
    assert posts.list_posts(db, "a/b").posts == [expected]


def test_fields_left_out_are_kept_and_empty_ones_cleared(db):
    save(db, "u", "i", ["a"], time=5.0, title="T", text="X", private=True, machine_tags=["m"])
    assert save(db, "u", "i", ["b"]) == Post("u", "i", ("b",), 5.0, "T", "X", True, ("m",))
    save(db, "u", "i", time=UNDATED, title="", text="", private=False, machine_tags=[])
    assert posts.get_post(db, "u", "i") == Post("u", "i", ("b",))


def test_a_new_post_takes_the_present_time_and_the_default_privacy(db):
    before = time.time()
    [post] = posts.write_posts(db, "u", [PostWrite("i")], default_private=True).posts
    assert post.private
    assert before - 0.001 <= post.time <= time.time() + 0.001


def test_a_machine_tag_that_a_person_repeats_becomes_theirs(db):
    save(db, "u", "i", [], machine_tags=["Python", "web"])
    assert [post.item for post in posts.list_posts(db, "u", untagged=True).posts] == ["i"]
    save(db, "u", "i", ["python"])
    assert posts.get_post(db, "u", "i").machine_tags == ("web",)
    assert posts.list_posts(db, "u", untagged=True).posts == []


def test_without_create_a_deleted_post_stays_deleted(db):
    written = posts.write_posts(db, "u", [PostWrite("i", machine_tags=["m"])], default_private=False, create=False)
    assert (written.added, query(db, "SELECT * FROM users")) == (0, [])


def test_writing_the_same_again_changes_nothing(db):
    save(db, "u", "i", ["a"], time=1.5)
    before = dump(db)
    assert posts.write_posts(db, "u", [PostWrite("i", ["a"], 1.5)], default_private=False).unchanged == 1
    assert dump(db) == before


def test_the_longest_ids_and_tags_fit_in_the_indexes(db):
    chance = random.Random(0)
    user = "".join(chr(chance.randrange(0x20000, 0x2A000)) for _ in range(limits.MAX_USER_LENGTH))
    # Each of these becomes three four-byte characters when it is folded.
    tag = "".join(chr(chance.randrange(0x1D160, 0x1D165)) for _ in range(limits.MAX_TAG_LENGTH))
    item = secrets.token_hex(limits.MAX_ITEM_LENGTH // 2)
    save(db, user, item, [tag])
    save(db, user, item[:-1] + "x", [tag])
    assert posts.get_post(db, user, item).tags == (tag,)
    assert posts.delete_post(db, user, item)
    assert not posts.delete_post(db, user, item)


def test_bad_input_names_its_field_and_stores_nothing(db):
    empty = dump(db)
    for bad, field in [
        (PostWrite(""), "item"),
        (PostWrite("a\0"), "item"),
        (PostWrite("字" * 8000), "item"),
        (PostWrite("i", ["\ud800"]), "tags"),
        (PostWrite("i", ["x" * 201]), "tags"),
        (PostWrite("i", machine_tags=["\0"]), "machine_tags"),
        (PostWrite("i", title="\0"), "title"),
        (PostWrite("i", time=float("nan")), "timestamp"),
        (PostWrite("i", time=1.7e12), "timestamp"),
    ]:
        with pytest.raises(Invalid) as caught:
            posts.write_posts(db, "u", [PostWrite("good"), bad], default_private=False)
        assert caught.value.field == f"posts.1.{field}"
    for user in ("", ".", "..", "a\0", "x" * 256):
        for service in (posts.list_posts, posts.erase_user, lambda db, user: save(db, user, "i")):
            with pytest.raises(Invalid, match="user"):
                service(db, user)
    for cursor in ("x", "-1", "9" * 10, "²"):
        with pytest.raises(Invalid, match="cursor"):
            posts.list_posts(db, "u", cursor=cursor)
    with pytest.raises(TooLarge):
        posts.write_posts(db, "u", [PostWrite("i")] * (limits.MAX_BATCH + 1), default_private=False)
    assert dump(db) == empty


def test_pages_hold_each_post_once_while_others_are_written(db):
    posts.write_posts(db, "u", [PostWrite(f"i{n}") for n in range(6)], default_private=False)
    first = posts.list_posts(db, "u", limit=3)
    save(db, "u", "new")
    save(db, "u", "i0", ["edited"])
    second = posts.list_posts(db, "u", limit=3, cursor=first.next)
    assert [post.item for post in first.posts + second.posts] == [f"i{n}" for n in reversed(range(6))]
    assert second.next is None


def test_replace_makes_one_users_posts_equal_to_a_set(db):
    for item in ("same", "edited", "dropped"):
        save(db, "u", item, [item], private=True)
    save(db, "other", "dropped", ["theirs"])
    wanted = [PostWrite("same", ["same"]), PostWrite("edited", ["new"]), PostWrite("added", [], 1.0)]
    before = dump(db)
    plan = posts.replace_posts(db, "u", wanted, default_private=False, dry_run=True)
    assert dump(db) == before
    assert (plan.added, plan.updated, plan.unchanged, plan.deleted_items) == (1, 1, 1, ["dropped"])
    assert posts.replace_posts(db, "u", wanted, default_private=False) == plan
    stored = {post.item: (post.tags, post.private) for post in posts.list_posts(db, "u").posts}
    assert stored == {"same": (("same",), True), "edited": (("new",), True), "added": ((), False)}
    assert posts.get_post(db, "other", "dropped").tags == ("theirs",)
    assert sorted(query(db, "SELECT name FROM tags")) == [("new",), ("same",), ("theirs",)]
    with pytest.raises(NotFound):
        posts.get_post(db, "u", "dropped")


def test_a_write_may_name_more_values_than_a_statement_has_parameters(db):
    many = [PostWrite(f"i{n}", [f"{n}-{k}" for k in range(1000)]) for n in range(66)]
    assert posts.replace_posts(db, "u", many, default_private=False).added == 66
    assert posts.replace_posts(db, "u", [], default_private=False).deleted == 66
    assert query(db, "SELECT count(*) FROM tags") == [(0,)]


def test_concurrent_writers_share_names_and_leave_no_gap_in_ids_or_revisions(db):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: save(db, f"u{n % 8}", f"i{n // 8}", ["shared"]), range(24)))
    assert query(db, "SELECT id FROM items ORDER BY id") == [(n,) for n in range(3)]
    assert query(db, "SELECT revision, subject FROM changes ORDER BY 1") == [(n + 1, n) for n in range(24)]
