"""Asking for jobs, and reading how they went."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from tagwise import limits
from tagwise.errors import Conflict, NotFound, TooLarge, Unavailable
from tagwise.records import Job, check_user, is_id
from tagwise.storage import jobs, uploads
from tagwise.storage.database import Database
from tagwise.storage.revisions import Write, writing

PART_BYTES = 2**20


def request_training(db: Database, *, quick: bool = False) -> Job:
    with writing(db) as write:
        return queue_training(write, quick=quick)


def queue_training(write: Write, *, quick: bool = False) -> Job:
    """A `quick` one may keep the last rehearsal. One that is still queued has read no data yet, and serves too."""
    queued = (job for job in jobs.unfinished(write.connection) if (job.kind, job.state) == ("train", "queued"))
    job = next(queued, None) or _announced(write, jobs.enqueue(write, "train", params={"quick": True}))
    if not quick:
        jobs.clear_params(write, job.id)
    return job


def request_import(db: Database, params: dict[str, Any], chunks: Iterable[bytes], *, user: str | None = None) -> Job:
    """Store a file and queue its import. `user` is its owner, if it has just one."""
    if user is not None:
        check_user(user)
    upload = secrets.token_hex(16)
    try:
        for part, data in enumerate(_parts(chunks)):
            with db.transaction() as connection:
                uploads.add_part(connection, upload, part, data)
        with writing(db) as write:
            if len(jobs.unfinished(write.connection)) >= limits.MAX_UNFINISHED_JOBS:
                raise Conflict(f"{limits.MAX_UNFINISHED_JOBS} jobs are waiting already. Send it when one has ended.")
            return _announced(write, jobs.enqueue(write, "import", params=params, user_name=user, upload=upload))
    except Exception:
        with suppress(Unavailable), db.transaction() as connection:
            uploads.delete_upload(connection, upload)
        raise


def get_job(db: Database, id: int) -> Job:
    with db.snapshot() as connection:
        job = jobs.read_job(connection, id) if is_id(id) else None
    if job is None:
        raise NotFound(f"There is no job {id}.")
    return job


def list_jobs(db: Database, limit: int = 50) -> list[Job]:
    with db.snapshot() as connection:
        return jobs.read_jobs(connection, limit)


def count_jobs(db: Database) -> dict[tuple[str, str], int]:
    with db.snapshot() as connection:
        return jobs.count_jobs(connection)


def _announced(write: Write, job: Job) -> Job:
    """Workers look for jobs in the sites whose revision has moved."""
    write.log("job", [job.id])
    return job


def _parts(chunks: Iterable[bytes]) -> Iterator[bytes]:
    waiting, size = bytearray(), 0
    for chunk in chunks:
        size += len(chunk)
        if size > limits.MAX_UPLOAD_BYTES:
            raise TooLarge(f"is larger than {limits.MAX_UPLOAD_BYTES // 2**20} MiB", "file")
        waiting += chunk
        while len(waiting) >= PART_BYTES:
            yield bytes(waiting[:PART_BYTES])
            del waiting[:PART_BYTES]
    yield bytes(waiting)
