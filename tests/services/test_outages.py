from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from tagwise.errors import Unavailable
from tagwise.services import posts
from tagwise.services.opening import open_database
from tagwise.services.serving import host
from tagwise.services.serving.replica import Replica
from tagwise.settings import load_settings
from tagwise.storage import revisions
from tagwise.storage.database import Database
from tests.support.postgres import Postgres
from tests.support.stored import contents, dump, save
from tests.support.waiting import soon


@pytest.mark.anyio
async def test_a_replica_answers_for_a_while_without_postgres_then_refuses_then_recovers(monkeypatch):
    monkeypatch.setattr(host, "SILENCE_SECONDS", 60)
    with Postgres() as server:
        settings = load_settings(database_url=server.create("outage"), stale_seconds=3600)
        with open_database(settings) as db:
            async with Replica(db, settings) as replica:
                await replica.write(save, "u", "before", ["a"])
                server.stop()
                with pytest.raises(Unavailable) as caught:
                    await replica.write(save, "u", "during", ["b"])
                assert str(server.port) not in str(caught.value)
                await soon(lambda: not replica.writable)
                assert contents(replica.engine.library).keys() == {("u", "before")}

                replica.settings = load_settings(stale_seconds=1)
                await soon(lambda: not replica.ready)
                with pytest.raises(Unavailable):
                    assert replica.engine

                server.start()
                await soon(lambda: replica.ready and replica.writable)
                await replica.write(save, "u", "after", ["c"])
                assert contents(replica.engine.library).keys() == {("u", "before"), ("u", "after")}


@pytest.mark.anyio
async def test_a_write_does_not_wait_for_a_database_that_has_gone_silent(postgres_url, monkeypatch):
    monkeypatch.setattr(revisions, "WAIT", 3600)
    with Database(postgres_url) as db:
        async with Replica(db, load_settings()) as replica:
            with monkeypatch.context() as patch, db.transaction() as silencer:
                patch.setattr(host, "SILENCE_SECONDS", 0.1)
                silencer.exec_driver_sql("LOCK TABLE state")
                with pytest.raises(Unavailable):
                    await replica.write(save, "u", "during")
            await soon(lambda: replica.writable)
            assert (await replica.write(save, "u", "after")).item == "after"


def test_a_full_sqlite_file_refuses_the_write_and_loses_nothing(sqlite_url):
    with Database(sqlite_url) as db, Database(sqlite_url) as full:
        save(db, "u", "before", ["a"])
        before = dump(db)
        sa.event.listen(full.engine, "connect", lambda connection, _: connection.execute("PRAGMA max_page_count = 1"))
        with pytest.raises(Unavailable, match="full"):
            save(full, "u", "large", ["b"], text="x" * 100_000)
        assert dump(full) == before


def test_a_read_only_postgres_is_unavailable_for_writes(postgres_url):
    with Database(postgres_url + "?options=-c%20default_transaction_read_only%3Don") as db:
        assert posts.list_posts(db, "u").posts == []
        with pytest.raises(Unavailable, match="read-only"):
            save(db, "u", "i")


def test_a_write_gives_up_on_a_held_lock_while_reads_go_on(db, monkeypatch):
    monkeypatch.setattr(revisions, "WAIT", 0.05)
    with revisions.writing(db):
        assert posts.list_posts(db, "u").posts == []
        with pytest.raises(Unavailable, match="lock"):
            save(db, "u", "i")
    assert save(db, "u", "i").item == "i"


def test_writers_queue_on_a_server_whose_default_is_serializable(postgres_url):
    url = postgres_url + "?options=-c%20default_transaction_isolation%3Dserializable"
    with Database(url) as db, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: save(db, "u", f"i{n}"), range(20)))
        assert len(posts.list_posts(db, "u").posts) == 20
