"""Writes that take several transactions, and small ones that share one."""

import asyncio
import random

import pytest

from tagwise import limits
from tagwise.errors import Invalid, TooLarge
from tagwise.records import UNDATED, Deletion, PostWrite
from tagwise.services import posts
from tagwise.services.serving.committing import Committer
from tagwise.services.writing import erasing, planning, steps, upkeep
from tests.support.stored import dump, execute, query, save


@pytest.fixture
def small_parts(monkeypatch):
    for module in (steps, erasing):
        monkeypatch.setattr(module, "TRANSACTION_WEIGHT", 20)


def library(size, tag):
    return [PostWrite(f"i{n}", [tag, f"{tag}{n}"], float(n)) for n in range(size)]


def standing(db, user="u"):
    return {post.item: post.tags for post in posts.list_posts(db, user).posts}


def until_accepted(db, work):
    while not query(db, "SELECT part FROM pending_parts"):
        assert next(work) is None


def test_too_many_taggings_are_refused(db):
    tags = [str(n) for n in range(limits.MAX_TAGS_PER_POST)]
    with pytest.raises(TooLarge, match="100,000 tags in all"):
        posts.write_posts(db, "u", [PostWrite(str(n), tags) for n in range(101)], default_private=False)
    with pytest.raises(TooLarge, match="1,000,000 tags in all"):
        posts.replace_posts(db, "u", [PostWrite(str(n), tags) for n in range(1001)], default_private=False)


@pytest.mark.parametrize("seed", range(3))
def test_a_write_in_parts_ends_as_it_would_in_one(db, monkeypatch, seed):
    def play(user):
        chance, told = random.Random(seed), []
        for _ in range(4):
            writes = [
                PostWrite(
                    f"i{n}",
                    chance.choice([None, [], ["a"], ["a", "b"]]),
                    chance.choice([UNDATED, 1.0, 2.0]),
                    private=chance.choice([None, True, False]),
                )
                for n in chance.sample(range(12), 8)
            ]
            done = chance.choice([posts.write_posts, posts.replace_posts])(db, user, writes, default_private=False)
            told.append((done.added, done.updated, done.unchanged, done.deleted_items))
            told.append([(p.item, p.tags, p.time, p.private) for p in posts.list_posts(db, user).posts])
        return told

    whole = play("whole")
    monkeypatch.setattr(steps, "TRANSACTION_WEIGHT", 20)
    assert play("in parts") == whole


def test_a_bad_post_in_the_last_part_stores_nothing(db, small_parts):
    before = dump(db)
    with pytest.raises(Invalid, match=r"posts\.12\.title"):
        posts.replace_posts(db, "u", [*library(12, "a"), PostWrite("bad", title="\0")], default_private=False)
    assert dump(db) == before


def test_a_worker_finishes_the_write_of_a_dead_server_and_what_came_meanwhile_stands(db, small_parts):
    posts.write_posts(db, "u", library(12, "old"), default_private=False)
    work = steps.replace_posts(db, "u", library(10, "new"), default_private=False)
    until_accepted(db, work)
    next(work)
    assert 0 < sum(tags[0] == "new" for tags in standing(db).values()) < 7
    save(db, "u", "i9", ["edited"])
    save(db, "u", "i11", ["edited"])
    posts.delete_post(db, "u", "i8")
    execute(db, "UPDATE pending_parts SET created_at = 0")
    while upkeep.keep_up(db):
        pass
    assert standing(db) == {f"i{n}": ("new", f"new{n}") for n in range(8)} | {"i9": ("edited",), "i11": ("edited",)}


def test_an_erasure_goes_in_parts_and_stops_a_write_under_way(db, small_parts):
    posts.write_posts(db, "secret", library(12, "secret"), default_private=True)
    work = steps.replace_posts(db, "secret", library(20, "secret-new"), default_private=False)
    until_accepted(db, work)
    *between, last = erasing.erase_user(db, "secret")
    assert (len(between), last.deleted) == (2, True)
    steps.finish(work)
    assert "secret" not in repr(dump(db))


@pytest.mark.anyio
async def test_waiting_changes_share_a_commit_and_a_bad_one_fails_alone(db, monkeypatch):
    committer = Committer(
        lambda service: asyncio.to_thread(service, db), lambda _: asyncio.sleep(0), default_private=False
    )
    changes = [PostWrite("i", ["a"]), PostWrite("i", ["b"]), Deletion("i"), PostWrite("j", ["\0"]), PostWrite("k")]
    *outcomes, bad, last = await asyncio.gather(*(committer.commit("u", c) for c in changes), return_exceptions=True)
    assert [outcome.after and outcome.after.tags for outcome in (*outcomes, last)] == [("a",), ("b",), None, ()]
    assert isinstance(bad, Invalid)
    assert query(db, "SELECT revision FROM state") == [(1,)]

    def failing(write, changes, *rest, commit=planning.commit):
        done = commit(write, changes, *rest)
        if any(change.item == "cursed" for _, change in changes):
            raise RuntimeError
        return done

    monkeypatch.setattr(planning, "commit", failing)
    waiting = (committer.commit("u", PostWrite(item)) for item in ("l", "cursed", "m"))
    results = await asyncio.gather(*waiting, return_exceptions=True)
    assert [isinstance(result, RuntimeError) for result in results] == [False, True, False]
    assert set(standing(db)) == {"k", "l", "m"}
