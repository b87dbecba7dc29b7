"""Taking jobs from the queue. Each runs in a child process, so its memory goes back to the system when it ends."""

import logging
import math
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from tagwise import scratch
from tagwise.errors import TagwiseError
from tagwise.records import Job
from tagwise.services.jobs import retraining
from tagwise.services.jobs.leases import Lease, claim
from tagwise.services.jobs.queueing import queue_training
from tagwise.services.jobs.turns import Turns, need_of
from tagwise.settings import Settings
from tagwise.storage import directory, jobs, uploads, views
from tagwise.storage.database import Database
from tagwise.storage.revisions import Write

POLL_SECONDS = 0.3
_SWEEP_SECONDS = 60
"""How often it finishes the deletions of sites that were cut short, and deletes what killed imports have left."""
_log = logging.getLogger(__name__)


@contextmanager
def background_worker(settings: Settings) -> Iterator[None]:
    """Run jobs for as long as the block runs. One that is unfinished at its end goes back to the queue."""
    stop = threading.Event()
    thread = threading.Thread(target=work, args=(settings, stop), name="tagwise-worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(5)


def work(settings: Settings, stop: threading.Event) -> None:
    """Run jobs until told to stop, whatever happens to the database meanwhile."""
    running: dict[str | None, tuple[threading.Thread, threading.Event]] = {}
    troubles: dict[str, float] = {}
    with Database(settings.database_url.get_secret_value(), settings.concurrent_jobs + 1) as db:
        turns, swept_at = Turns(db, settings), 0.0
        while not stop.wait(POLL_SECONDS):
            running = {store: job for store, job in running.items() if job[0].is_alive()}
            try:
                for failure in turns.refresh(running):
                    _note(troubles, failure)
                while len(running) < settings.concurrent_jobs and (site := turns.take()):
                    cancel = threading.Event()
                    arguments = site, settings, cancel, troubles
                    thread = threading.Thread(target=_run_next, args=arguments, name="tagwise-job", daemon=True)
                    running[site.store] = thread, cancel
                    thread.start()
                for store, (_, cancel) in running.items():
                    if store not in turns:
                        cancel.set()
                if time.monotonic() - swept_at > _SWEEP_SECONDS:
                    swept_at = time.monotonic()
                    scratch.sweep()
                    directory.drop_stores(db, time.time())
            except Exception as error:
                _note(troubles, error)
        for _, cancel in running.values():
            cancel.set()
        for thread, _ in running.values():
            thread.join()


def next_job(db: Database, settings: Settings) -> Lease | None:
    # An idle worker only reads, and so takes no lock.
    with db.snapshot() as connection:
        if need_of(connection, settings) in (None, "running"):
            return None
    # A site whose lock is held for long loses its turn, and does not keep another from running.
    return claim(db, settings.job_lease_seconds, partial(_choose, settings), patient=False)


def _run_next(db: Database, settings: Settings, cancel: threading.Event, troubles: dict[str, float]) -> None:
    try:
        if lease := next_job(db, settings):
            _supervise(lease, settings.model_copy(update={"site": db.site}), cancel)
    except Exception as error:
        _note(troubles, error)


def _note(troubles: dict[str, float], error: Exception) -> None:
    """Log a trouble once for as long as it keeps coming back."""
    now = time.monotonic()
    if now - troubles.get(str(error), -math.inf) > _SWEEP_SECONDS:
        _log.warning(
            "The worker will try again: %s", error, exc_info=None if isinstance(error, TagwiseError) else error
        )
    troubles[str(error)] = now


def _choose(settings: Settings, write: Write) -> Job | None:
    uploads.delete_abandoned(write.connection)
    views.delete_expired(write)
    if queued := jobs.unfinished(write.connection):
        return queued[0]
    return queue_training(write, quick=True) if retraining.is_due(write.connection, settings) else None


def _supervise(lease: Lease, settings: Settings, stop: threading.Event) -> None:
    name = f"Job {lease.job} ({lease.kind})" + (f" of the site {lease.db.site}" if lease.db.store else "")
    _log.info("%s has started.", name)
    # -P keeps the working directory off the child's import path.
    command = [sys.executable, "-P", "-m", "tagwise.services.jobs.process", lease.token]
    # The child's own session spares it the terminal's Ctrl-C. It exits when its standard input closes.
    child = subprocess.Popen(
        command, stdin=subprocess.PIPE, env=os.environ | settings.environment(), start_new_session=True
    )
    # The child renews the lease too, but cannot while it starts up or a long call holds its interpreter.
    with child, lease.kept():
        while child.poll() is None and not stop.wait(0.05):
            pass
        child.kill()
    with lease.db.transaction() as connection:
        if stop.is_set():
            jobs.hand_back(connection, lease.token)
        else:
            jobs.retry(connection, lease.token, _death(child.returncode))
        if job := jobs.read_job(connection, lease.job):
            _log.info("%s is now %s.", name, job.state)


def _death(status: int) -> str:
    if status < 0:
        return f"The job's process was killed by signal {-status}. It may have run out of memory."
    return "The job's process could not go on. The worker's log says why."
