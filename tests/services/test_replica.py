import asyncio
import gc
import random
import threading
import weakref
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest

from tagwise.core.tags.queries import TagQuery
from tagwise.errors import NotFound, Unavailable
from tagwise.records import UNDATED, CatalogueEntry, PostWrite
from tagwise.services import catalogue, keys, merges, models, posts
from tagwise.services.jobs.training import train_now
from tagwise.services.loading import load_library
from tagwise.services.serving import replica as replicas
from tagwise.services.serving.replica import Replica
from tagwise.storage import revisions
from tests.support.stored import contents, execute, save, save_community
from tests.support.waiting import soon

pytestmark = pytest.mark.anyio


def suggest(replica, user):
    return replica.engine.suggest_tags(TagQuery(user, at=2e9, n=50))


def suggested(replica, user):
    return {suggestion["tag"] for suggestion in suggest(replica, user)["tags"]}


@contextmanager
def held_after(monkeypatch, name):
    """Pause a loader once it has read the database, as if there were much to load."""
    loaded, go_on, load = threading.Event(), threading.Event(), getattr(replicas, name)

    def slow(*arguments):
        result = load(*arguments)
        loaded.set()
        go_on.wait()
        return result

    monkeypatch.setattr(replicas, name, slow)
    try:
        yield loaded
    finally:
        go_on.set()


async def test_a_write_shows_at_once_here_and_soon_elsewhere(db, settings):
    heard = []
    listener = SimpleNamespace(post_seen=lambda *post: heard.append(post), item_seen=lambda *_: None)
    async with Replica(db, settings) as here, Replica(db, settings, listener) as elsewhere:
        await here.write(save, "u", "i", ["Fresh"], machine_tags=["guess"])
        assert suggested(here, "u") == {"Fresh"}
        await soon(lambda: suggested(elsewhere, "u") == {"Fresh"})
        assert heard == [("u", "i", ["Fresh"])]
        await here.write(posts.delete_post, "u", "i")
        assert suggested(here, "u") == set()
        await soon(lambda: not suggested(elsewhere, "u"))


async def test_keys_are_followed(db, settings):
    async with Replica(db, settings) as replica:
        key, secret = await replica.write(keys.create_key, "read", user="u")
        assert replica.authenticate(secret) == key
        posts.erase_user(db, "u")
        await soon(lambda: replica.authenticate(secret) is None)


async def test_writes_and_deletes_during_a_reload_show_at_once_and_survive_it(db, settings, monkeypatch):
    save(db, "u", "kept", ["colour"])
    save(db, "u", "doomed", ["doomed"])
    async with Replica(db, settings) as replica:
        with held_after(monkeypatch, "load_snapshot") as loaded:
            replica.reload()
            await soon(loaded.is_set)
            await replica.write(merges.merge_tags, ["colour"], "color")
            await replica.write(posts.delete_post, "u", "doomed")
            await replica.write(save, "u", "new", ["new"])
            assert suggested(replica, "u") == {"colour", "new"}
        await replica.settle()
        assert suggested(replica, "u") == {"color", "new"}


async def test_models_are_swapped_in_and_out_without_bringing_back_what_was_deleted(db, settings, monkeypatch):
    save_community(db)
    async with Replica(db, settings) as replica:
        assert suggest(replica, "user-0")["model"] is None
        with held_after(monkeypatch, "load_model") as loaded:
            await asyncio.to_thread(train_now, db, settings, lambda *_: None)
            await soon(loaded.is_set)
            for user in range(1, 12, 2):
                await replica.write(posts.erase_user, f"user-{user}")
            assert suggested(replica, "user-1") == {"python", "code", "web"}
        await soon(lambda: suggest(replica, "user-0")["model"] == 1)
        await asyncio.to_thread(train_now, db, settings, lambda *_: None)
        await asyncio.to_thread(train_now, db, settings, lambda *_: None)
        await soon(lambda: replica.model.id == 3)
        await replica.write(models.roll_back)
        await replica.settle()
        assert suggest(replica, "user-1")["model"] == 2
        assert suggested(replica, "user-1") == {"python", "code", "web"}
    for damage in ("DELETE FROM model_arrays", "UPDATE models SET format = 0"):
        execute(db, damage)
        async with Replica(db, settings) as replica:
            assert suggest(replica, "user-0")["model"] is None


async def test_a_follower_behind_the_pruned_log_reloads(db, settings, monkeypatch):
    monkeypatch.setattr(revisions, "KEPT_REVISIONS", 2)
    monkeypatch.setattr(revisions, "PRUNE_EVERY", 1)
    save(db, "u", "doomed", ["doomed"])
    async with Replica(db, settings) as replica:
        # These calls block the event loop, so the follower sees none of them until the log has moved on.
        posts.delete_post(db, "u", "doomed")
        for n in range(4):
            save(db, "u", f"i{n}", [f"t{n}"])
        await soon(lambda: suggested(replica, "u") == {"t0", "t1", "t2", "t3"})


def random_change(db, chance):
    user, item = chance.choice("abc"), chance.choice("ijkl")

    def post(item):
        tags = chance.sample(["x", "X", "y", "z", "w"], chance.randrange(4))
        return PostWrite(item, tags, chance.choice([UNDATED, 1.5, 2.5]), private=chance.choice([None, True, False]))

    def toggle_merge():
        if merged := merges.list_merges(db):
            return merges.undo_merge(db, merged[0].id)
        with suppress(NotFound):
            return merges.merge_tags(db, ["x"], chance.choice("yv"))

    changes = [
        *[lambda: posts.write_posts(db, user, [post(item)], default_private=False)] * 5,
        lambda: posts.replace_posts(db, user, [post(i) for i in chance.sample("ijkl", 2)], default_private=False),
        lambda: posts.delete_post(db, user, item),
        lambda: posts.erase_user(db, user),
        lambda: catalogue.write_entries(db, [CatalogueEntry(item, "Title")]),
        lambda: catalogue.delete_entry(db, item),
        lambda: catalogue.hide_item(db, item, chance.random() < 0.3),
        lambda: catalogue.dismiss_item(db, user, item, chance.random() < 0.5),
        toggle_merge,
    ]
    chance.choice(changes)()


def everything(library):
    name, flags = library.items.name, library.catalogue
    dismissed = {
        user: sorted(map(name, library.dismissed[id])) if (id := library.users.find(user)) >= 0 else []
        for user in "abc"
    }
    marked = [sorted(map(name, column.nonzero()[0])) for column in (flags.listed, flags.hidden)]
    return contents(library), dismissed, marked, library.sizes()


async def test_a_follower_always_equals_a_fresh_load(db, settings):
    chance = random.Random(0)
    async with Replica(db, settings) as replica:
        for _ in range(20):
            for _ in range(chance.randrange(1, 7)):
                random_change(db, chance)
            await replica.catch_up()
            await replica.settle()
            assert everything(replica.engine.library) == everything(load_library(db))


async def test_a_replaced_library_is_let_go(db, settings):
    save(db, "u", "i", ["a"])
    async with Replica(db, settings) as replica:
        old = weakref.ref(replica.engine.library)
        # As the server does. A reference cycle through the library would now keep it for ever.
        gc.freeze()
        try:
            replica.reload()
            await replica.settle()
            assert old() is None
        finally:
            gc.unfreeze()


async def test_a_mirror_that_failed_in_mid_change_is_never_used_again(db, settings, monkeypatch):
    save(db, "u", "i", ["a"])
    async with Replica(db, settings) as replica:
        key, secret = await replica.write(keys.create_key, "read")
        attempts = []

        def break_off(*post):
            attempts.append(post)
            raise RuntimeError

        monkeypatch.setattr(replica.engine.library, "_count", break_off)
        with held_after(monkeypatch, "load_snapshot") as loaded:
            await replica.write(save, "u", "j", ["b"])
            await soon(loaded.is_set)
            await replica.write(save, "u", "k", ["c"])
            await replica.write(keys.revoke_key, key.id)
            assert (replica.ready, replica.authenticate(secret), len(attempts)) == (False, None, 1)
            with pytest.raises(Unavailable):
                suggest(replica, "u")
        await soon(lambda: replica.ready)
        assert suggested(replica, "u") == {"a", "b", "c"}
