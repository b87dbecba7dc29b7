"""Sites below the API: their stores, their shared threads and poll, and their turns with the worker."""

import asyncio
import time
from contextlib import AsyncExitStack, ExitStack

import pytest
import sqlalchemy as sa
import typer.main
from typer.core import TyperGroup

from tagwise.cli.main import build_app
from tagwise.errors import SchemaMismatch, Unavailable
from tagwise.services import opening, sites
from tagwise.services.jobs import queueing
from tagwise.services.jobs.leases import claim
from tagwise.services.jobs.turns import Turns
from tagwise.services.jobs.worker import background_worker, next_job
from tagwise.services.serving.host import Host
from tagwise.services.serving.replica import Replica
from tagwise.settings import load_settings
from tagwise.storage import directory, migrating
from tagwise.storage.database import Database
from tagwise.storage.following import read_revision
from tagwise.storage.revisions import writing
from tests.support.servers import ADMIN_KEY
from tests.support.sites import add_site, stores
from tests.support.stored import dump, execute, query, save, save_community
from tests.support.waiting import eventually, soon


def test_a_connection_stays_in_its_site_after_a_commit_and_leaves_it_when_returned(db):
    acme = add_site(db, "acme")
    save(acme, "ann", "a", ["python"])
    with acme.connect() as connection:
        for end in connection.commit, connection.rollback, connection.commit:
            end()
            assert connection.scalar(sa.text("SELECT name FROM users")) == "ann"
    assert [query(db, "SELECT name FROM users") for _ in range(6)] == [[]] * 6


def test_a_deleted_site_takes_no_write_from_a_process_that_still_has_it_open(db, database_url):
    acme = add_site(db, "acme")
    save(acme, "ann", "zq-item", ["python"])
    with Database(database_url) as other:
        sites.delete_site(other, "acme")
        new = add_site(other, "acme")
        with pytest.raises(Unavailable):
            save(acme, "ann", "b", ["python"])
        assert query(new, "SELECT * FROM posts") == []
    assert stores(db) == {new.store}
    assert "zq-item" not in str(dump(db))


def test_a_deletion_or_a_creation_that_was_cut_short_is_finished_later(db):
    deleted, unfinished = add_site(db, "acme"), directory.reserve_store(db, "globex")
    db.stores.create(unfinished.store)
    directory.give_up_store(deleted)
    assert sites.list_sites(db) == []
    directory.drop_stores(db, time.time())
    assert stores(db) == {unfinished.store}
    directory.drop_stores(db, time.time() + directory.ABANDONED_SECONDS + 60)
    assert stores(db) == set()


def test_migrating_and_checking_cover_every_site(db, database_url, settings):
    def old_site(name):
        site = directory.reserve_store(db, name)
        db.stores.create(site.store)
        migrating.migrate(site, "0001")
        directory.name_store(site, "0001", 0)
        return site

    acme, globex = old_site("acme"), old_site("globex")
    with pytest.raises(SchemaMismatch, match="site acme"):
        opening.check_schema(settings)
    with pytest.raises(SchemaMismatch, match="tagwise migrate"):
        opening.open_database(load_settings(database_url=database_url, auto_migrate=False))
    assert opening.migrate(load_settings(database_url=database_url, site="acme"))
    assert [migrating.is_current(site) for site in (acme, globex)] == [True, False]
    opening.open_database(settings).close()
    opening.check_schema(settings)


def test_every_command_takes_a_site():
    def lacking(group):
        for name, command in group.commands.items():
            if isinstance(command, TyperGroup):
                yield from (f"{name} {inner}" for inner in lacking(command))
            elif not any("--site" in parameter.opts for parameter in command.params):
                yield name

    assert set(lacking(typer.main.get_command(build_app()))) == {"sites create", "sites list", "sites delete"}


@pytest.mark.anyio
async def test_a_site_whose_lock_is_held_blocks_no_other_sites_writes(db, settings):
    databases = db, add_site(db, "acme"), add_site(db, "globex")
    async with Host(db) as host, AsyncExitStack() as stack:
        default, acme, globex = [await stack.enter_async_context(Replica(d, settings, host=host)) for d in databases]
        assert [bool(replica.authenticate(ADMIN_KEY)) for replica in (default, acme)] == [True, False]
        with writing(default.db), writing(acme.db):
            held_up = [asyncio.ensure_future(r.write(save, "ann", str(n))) for r in (default, acme) for n in range(8)]
            await asyncio.sleep(0.05)
            await globex.write(save, "ann", "a", ["python"])
            assert not any(write.done() for write in held_up)
        await asyncio.gather(*held_up)
        assert [replica.sizes()["posts"] for replica in (default, acme, globex)] == [8, 8, 1]


@pytest.mark.anyio
async def test_one_poll_serves_all_sites_and_asks_only_those_that_changed(db, database_url, settings, monkeypatch):
    databases = [add_site(db, f"site-{number}") for number in range(3)]
    async with Host(db) as host, AsyncExitStack() as stack:
        replicas = [await stack.enter_async_context(Replica(site, settings, host=host)) for site in databases]
        asked, connect = [], db.stores.connect
        monkeypatch.setattr(db.stores, "connect", lambda store: asked.append(store) or connect(store))
        with Database(database_url) as elsewhere:
            save(elsewhere.of("site-1", databases[1].store), "ann", "a", ["python"])
        await soon(lambda: replicas[1].sizes()["posts"] == 1)
        assert set(asked) - {None, db.stores.directory} == {databases[1].store}


@pytest.mark.anyio
async def test_a_write_that_is_announced_before_it_commits_is_not_missed(db, settings):
    acme = add_site(db, "acme")
    async with Replica(acme, settings) as replica:
        # As when a writer dies between SQLite's two commits, and the next one takes the same revision.
        with acme.transaction() as connection:
            directory.announce(acme, connection, replica.revision + 1)
        await asyncio.sleep(0.3)
        save(acme, "ann", "a", ["python"])
        await soon(lambda: replica.sizes()["posts"] == 1)
        assert replica.revision == read_revision(acme)


def test_sites_take_turns_and_a_request_does_not_wait_for_all_retraining(sqlite_url):
    settings = load_settings(database_url=sqlite_url)
    with Database(sqlite_url) as db:
        eager, calm, *due = (add_site(db, name) for name in ("eager", "calm", "due-1", "due-2", "due-3"))
        for site in due:
            save_community(site)
        turns, order = Turns(db, settings), []
        for site in eager, eager, eager, calm:
            queueing.request_import(site, {}, [b"file"])
            turns.refresh(())
        while site := turns.take():
            next_job(site, settings).fail(RuntimeError("not run"))
            order.append(site.site)
            turns.refresh(())
    assert order[::2] == ["eager", "calm", "eager", "eager"]
    assert sorted(order[1::2]) == ["due-1", "due-2", "due-3"]


def test_a_worker_runs_as_many_sites_at_once_as_it_may_and_drops_a_deleted_sites_job(postgres_url):
    def running():
        return [site for site in every if query(site, "SELECT id FROM jobs WHERE state = 'running'")]

    with Database(postgres_url) as db, ExitStack() as stack:
        every = [add_site(db, f"site-{number}") for number in range(3)]
        for site in every:
            # No job can finish, since a table that it reads is locked.
            stack.enter_context(site.transaction(3600)).exec_driver_sql("LOCK TABLE posts")
            queueing.request_training(site)
        with background_worker(load_settings(database_url=postgres_url)):
            eventually(lambda: len(running()) >= 2)
            time.sleep(1)
            first, _ = running()
            every.remove(first)
            directory.give_up_store(first)
            eventually(lambda: len(running()) == 2)


def test_another_worker_takes_over_a_sites_orphaned_job(db, settings):
    acme = add_site(db, "acme")
    claim(acme, 60, queueing.queue_training)
    turns = Turns(db, settings)
    turns.refresh(())
    assert turns.take() is None
    execute(acme, "UPDATE jobs SET lease_until = 0")
    assert eventually(lambda: turns.refresh(()) or turns.take()).site == "acme"
