"""Taking jobs from the queue. Each runs in a child process, so its memory goes back to the system when it ends."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from tagwise.errors import TagwiseError
from tagwise.records import Job
from tagwise.services.jobs import retraining
from tagwise.services.jobs.leases import Lease, claim
from tagwise.settings import Settings
from tagwise.storage import jobs, uploads
from tagwise.storage.database import Database
from tagwise.storage.revisions import Write

POLL_SECONDS = 0.3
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
    trouble = None
    with Database(settings.database_url.get_secret_value()) as db:
        while not stop.wait(POLL_SECONDS):
            try:
                if lease := next_job(db, settings):
                    _supervise(lease, settings, stop)
                trouble = None
            except Exception as error:
                if str(error) != trouble:
                    _log.warning("The worker will try again: %s", error, exc_info=not isinstance(error, TagwiseError))
                trouble = str(error)


def next_job(db: Database, settings: Settings) -> Lease | None:
    # An idle worker only reads, and so takes no lock.
    with db.snapshot() as connection:
        if jobs.live_job(connection) or not (jobs.unfinished(connection) or retraining.is_due(connection, settings)):
            return None
    return claim(db, settings.job_lease_seconds, partial(_choose, settings))


def _choose(settings: Settings, write: Write) -> Job | None:
    uploads.delete_abandoned(write.connection)
    if queued := jobs.unfinished(write.connection):
        return queued[0]
    return jobs.enqueue(write, "train") if retraining.is_due(write.connection, settings) else None


def _supervise(lease: Lease, settings: Settings, stop: threading.Event) -> None:
    _log.info("Job %d (%s) has started.", lease.job, lease.kind)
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
            _log.info("Job %d (%s) is now %s.", job.id, job.kind, job.state)


def _death(status: int) -> str:
    if status < 0:
        return f"The job's process was killed by signal {-status}. It may have run out of memory."
    return "The job's process could not go on. The worker's log says why."
