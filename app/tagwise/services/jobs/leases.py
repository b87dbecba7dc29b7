"""The right to run a job. One job of a site runs at a time across all replicas."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from tagwise.errors import LeaseLost, TagwiseError, Unavailable
from tagwise.records import Job
from tagwise.storage import jobs, uploads
from tagwise.storage.database import Database
from tagwise.storage.revisions import Write, writing

Progress = Callable[[str, float], None]
BEAT_SECONDS = 0.3
_LOST = "This job was cancelled, or was taken for dead and handed on. Nothing was changed."


class Lease:
    def __init__(self, db: Database, token: str, seconds: float) -> None:
        self.db, self.token, self.seconds = db, token, seconds
        with db.snapshot() as connection:
            job = self.check(connection)
        self.job: int = job.id
        self.kind: str = job.kind
        self.requested_at: float = job.created_at
        self.params: dict[str, Any] = job.params or {}
        self._upload: str = job.upload or ""
        self._progress: dict[str, Any] = {}
        self._gone = self._completed = False

    def check(self, connection: sa.Connection) -> sa.Row[Any]:
        """The job's row, if this lease still holds it. Nobody can take it from a holder of the write lock."""
        job = jobs.held(connection, self.token)
        if job is None:
            raise LeaseLost(_LOST)
        return job

    def complete(self, connection: sa.Connection, result: dict[str, Any]) -> None:
        """End the job in the transaction that publishes its work, so that it is published exactly once."""
        if not jobs.succeed(connection, self.token, result):
            raise LeaseLost(_LOST)
        self._completed = True

    def fail(self, error: BaseException) -> None:
        """Record a failure, if the database allows. Otherwise the lease runs out."""
        with suppress(Unavailable), self.db.transaction() as connection:
            jobs.fail(connection, self.token, describe(error))

    def report(self, stage: str, fraction: float) -> None:
        """Note progress for the next heartbeat to write, or stop a job that could no longer publish."""
        if self._gone and not self._completed:
            raise LeaseLost(_LOST)
        self._progress = {"stage": stage, "progress": min(1.0, max(0.0, float(fraction)))}

    def renew(self) -> None:
        with suppress(Unavailable), self.db.transaction(BEAT_SECONDS) as connection:
            self._gone = not jobs.renew(connection, self.token, self.seconds, **self._progress)

    def download(self, path: Path) -> None:
        with self.db.snapshot() as connection, path.open("wb") as file:
            self.check(connection)
            file.writelines(uploads.read_parts(connection, self._upload))

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Renew the lease and write progress, from a thread, for as long as the block runs."""
        done = threading.Event()

        def beat() -> None:
            while not done.wait(BEAT_SECONDS):
                self.renew()

        heart = threading.Thread(target=beat, name="tagwise-heartbeat", daemon=True)
        heart.start()
        try:
            yield
        finally:
            done.set()
            heart.join()


def claim(db: Database, seconds: float, choose: Callable[[Write], Job | None], patient: bool = True) -> Lease | None:
    """Start the queued job that `choose` picks, unless another is running."""
    with writing(db, patient=patient) as write:
        jobs.recover_orphans(write)
        running = any(job.state == "running" for job in jobs.unfinished(write.connection))
        job = None if running else choose(write)
        token = jobs.start(write, job.id, seconds) if job else None
    return Lease(db, token, seconds) if token else None


def describe(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "The job was interrupted."
    text = str(error) if isinstance(error, TagwiseError) else f"{type(error).__name__}: {error}".split("\n")[0]
    # The message may quote a file, and must be storable whatever that held.
    return text.replace("\0", "").encode(errors="replace").decode()[:2000]
