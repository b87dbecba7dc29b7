"""A database that crashes, freezes, fills its disk or stays locked, under a server with clients."""

import os
import signal
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tagwise.storage.revisions import writing
from tests.api.support import problem
from tests.support.databases import KINDS
from tests.support.postgres import Postgres
from tests.support.servers import Server
from tests.support.waiting import eventually
from tests.trials.load import Reader, Writer, outcomes, running
from tests.trials.support import LONG, assert_no_secret, ok, populate, posts_of, retrain

DISK = os.environ.get("TRIALS_DISK")
"""A folder on a small file system of its own, which a trial may fill."""
LARGE = {"tags": ["large"], "text": os.urandom(50_000).hex()}


def write(server, item="i", **fields):
    return server.client.post("/users/u/posts", json={"item": item} | fields)


def recovered(server, writer):
    eventually(lambda: server.is_ready() and write(server).is_success)
    acknowledged = writer.outcomes[200]
    eventually(lambda: writer.outcomes[200] > acknowledged)


@contextmanager
def crashed(postgres):
    postgres.stop()
    yield
    postgres.start()


@contextmanager
def frozen(postgres):
    """Connections stay open and nothing answers, as with a hung machine."""
    parent = psutil.Process(postgres.process.pid)
    parent.suspend()
    processes = [parent, *parent.children()]
    try:
        _signal(processes, signal.SIGSTOP)
        yield
    finally:
        _signal(processes, signal.SIGCONT)


def _signal(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def test_postgres_crashes_and_freezes_under_load():
    with Postgres() as postgres, Server(url := postgres.create("site"), stale_seconds=None if LONG else 3) as server:
        populate(server.client)
        writer, reader = Writer(server, "writer"), Reader(server, "reader")
        with running(writer, reader):
            for outage in crashed, frozen:
                recovered(server, writer)
                with outage(postgres):
                    began = time.monotonic()
                    problem(write(server), 503)
                    refused = time.monotonic() - began
                    eventually(lambda: not server.client.post("/users/u/tags/predict").is_success)
                    answered = time.monotonic() - began
                    problem(server.client.get("/health/ready"), 503)
                    ok(server.client.get("/health/live"))
                print(f"\n{outage.__name__}: a write refused in {refused:.2f} s, answers for {answered:.1f} s")
            recovered(server, writer)
            retrain(server.client)
        assert outcomes(writer, reader).keys() == {200, 503}
        writer.check(server.client)
        assert_no_secret(server.output(), url)


def fill_and_free(server, full_disk):
    """Write until the disk refuses, and see that predictions go on and nothing acknowledged is lost."""
    populate(server.client)
    writer, reader = Writer(server, "writer"), Reader(server, "reader")
    with running(writer, reader):
        recovered(server, writer)
        with full_disk:
            written = 0
            while (reply := write(server, f"large-{written}", **LARGE)).is_success:
                written += 1
                assert written < 2000, "the disk never filled"
            problem(reply, 503)
            problem(server.client.post("/admin/imports", content=os.urandom(8 << 20)), 503)
            ok(server.client.post("/users/u/tags/predict"))
        recovered(server, writer)
        retrain(server.client)
    assert reader.outcomes.keys() == {200}
    assert writer.outcomes.keys() <= {200, 503}
    writer.check(server.client)
    assert {f"large-{n}" for n in range(written)} <= posts_of(server.client, "u").keys()


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs a limit on another process's file sizes")
def test_a_sqlite_file_that_cannot_grow(sqlite_url):
    @contextmanager
    def limited(process):
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (5 << 20, usual[1]))
        yield
        process.rlimit(psutil.RLIMIT_FSIZE, usual)

    with Server(sqlite_url, access_log=False) as server:
        fill_and_free(server, limited(psutil.Process(server.process.pid)))


@pytest.mark.skipif(not DISK, reason="TRIALS_DISK names no small file system to fill")
@pytest.mark.parametrize("kind", KINDS)
def test_a_disk_that_is_really_full(kind, monkeypatch):
    assert psutil.disk_usage(DISK).total <= 2**30, "TRIALS_DISK must be a file system of at most 1 GiB"

    @contextmanager
    def full(postgres):
        with tempfile.TemporaryFile(dir=DISK) as ballast:
            os.posix_fallocate(ballast.fileno(), 0, psutil.disk_usage(DISK).free - 2**20)
            yield
        # PostgreSQL shuts down when it cannot write its log.
        if postgres.process.poll() is not None:
            postgres.start()

    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "tempdir", DISK)
        with Postgres() as postgres:
            patch.undo()
            url = postgres.create("site") if kind == "postgresql" else f"sqlite:///{Path(postgres.folder, 'site.db')}"
            with Server(url) as server:
                fill_and_free(server, full(postgres))


@pytest.mark.skipif(not LONG, reason="waits for the lock's real time limit")
def test_writes_behind_a_long_import_get_503_while_answers_go_on(database_url, db):
    def timed_write(n):
        began = time.monotonic()
        reply = write(server, f"waiting-{n}")
        problem(reply, 503)
        assert reply.headers["retry-after"]
        return time.monotonic() - began

    with Server(database_url) as server:
        populate(server.client)
        reader = Reader(server, "reader")
        with running(reader), writing(db, patient=True), ThreadPoolExecutor(12) as pool:
            waits = list(pool.map(timed_write, range(12)))
            assert server.is_ready()
            assert posts_of(server.client, "u") == {}
        print(f"\nrefused after {min(waits):.1f} to {max(waits):.1f} s")
        assert reader.outcomes.keys() == {200}
        ok(write(server))
        assert posts_of(server.client, "u").keys() == {"i"}
