"""The job queue. A running job holds a lease: a random token, and a time by which it must be renewed."""

import re
import secrets
from dataclasses import fields
from typing import Any

import sqlalchemy as sa

from tagwise.records import Job, JobKind
from tagwise.storage import dialects
from tagwise.storage.revisions import Write
from tagwise.storage.schema import jobs, uploads

KEPT_JOBS = 200
MAX_ATTEMPTS = 3
ERASED = "[erased]"

_OUR_WORDS = ("format", "encoding", "unit")
_QUOTING = re.compile("['\"“]")
_JOBS = sa.select(*(jobs.c[field.name] for field in fields(Job)))
_UNFINISHED = jobs.c.state.in_(["queued", "running"])


def read_job(connection: sa.Connection, id: int) -> Job | None:
    row = connection.execute(_JOBS.filter_by(id=id)).first()
    return Job(*row) if row else None


def read_jobs(connection: sa.Connection, limit: int) -> list[Job]:
    return [Job(*row) for row in connection.execute(_JOBS.order_by(jobs.c.id.desc()).limit(limit))]


def unfinished(connection: sa.Connection) -> list[Job]:
    return [Job(*row) for row in connection.execute(_JOBS.where(_UNFINISHED).order_by(jobs.c.id))]


def count_jobs(connection: sa.Connection) -> dict[tuple[str, str], int]:
    counts = sa.select(jobs.c.kind, jobs.c.state, sa.func.count()).group_by(jobs.c.kind, jobs.c.state)
    return {(kind, state): count for kind, state, count in connection.execute(counts)}


def last_failed_training(connection: sa.Connection) -> float | None:
    latest = sa.select(sa.func.max(jobs.c.finished_at)).filter_by(kind="train", state="failed")
    finished_at: float | None = connection.scalar(latest)
    return finished_at


def live_job(connection: sa.Connection) -> Job | None:
    """The running job, unless its lease has run out."""
    live = jobs.c.state == "running", jobs.c.lease_until >= dialects.now(connection)
    row = connection.execute(_JOBS.where(*live)).first()
    return Job(*row) if row else None


def enqueue(write: Write, kind: JobKind, **columns: Any) -> Job:
    connection, id = write.connection, write.take_ids("job")
    connection.execute(jobs.delete().where(~_UNFINISHED, jobs.c.id <= id - KEPT_JOBS))
    row = {"id": id, "kind": kind, "state": "queued", "progress": 0, "attempts": 0}
    connection.execute(jobs.insert(), row | columns | {"created_at": dialects.now(connection)})
    return Job(*connection.execute(_JOBS.filter_by(id=id)).one())


def clear_params(write: Write, id: int) -> None:
    write.connection.execute(jobs.update().filter_by(id=id).values(params=None))


def start(write: Write, id: int, seconds: float) -> str:
    """Mark a queued job as running, and return its lease."""
    lease, now = secrets.token_hex(16), dialects.now(write.connection)
    running = {"state": "running", "stage": "Starting", "progress": 0, "error": None, "started_at": now}
    held = {"lease": lease, "lease_until": now + seconds, "attempts": jobs.c.attempts + 1}
    write.connection.execute(jobs.update().filter_by(id=id).values(**running, **held))
    return lease


def held(connection: sa.Connection, lease: str) -> sa.Row[Any] | None:
    return connection.execute(sa.select(jobs).filter_by(lease=lease)).first()


def renew(connection: sa.Connection, lease: str, seconds: float, **progress: Any) -> bool:
    until = dialects.now(connection) + seconds
    return connection.execute(jobs.update().filter_by(lease=lease).values(lease_until=until, **progress)).rowcount > 0


def succeed(connection: sa.Connection, lease: str, result: dict[str, Any]) -> bool:
    return _end(connection, jobs.c.lease == lease, state="succeeded", stage=None, progress=1, result=result)


def fail(connection: sa.Connection, lease: str, error: str) -> None:
    _end(connection, jobs.c.lease == lease, state="failed", error=error)


def retry(connection: sa.Connection, lease: str, error: str) -> None:
    _retry(connection, jobs.c.lease == lease, error)


def hand_back(connection: sa.Connection, lease: str) -> None:
    """Queue a job again without holding the interrupted attempt against it."""
    _requeue(connection, jobs.c.lease == lease, attempts=jobs.c.attempts - 1)


def cancel_trainings(connection: sa.Connection, reason: str) -> None:
    _end(connection, (jobs.c.kind == "train") & _UNFINISHED, state="failed", error=reason)


def recover_orphans(write: Write) -> None:
    expired = (jobs.c.state == "running") & (jobs.c.lease_until < dialects.now(write.connection))
    _retry(write.connection, expired, "The process that ran this job stopped answering.")


def forget_user(connection: sa.Connection, user: str) -> bool:
    """Take a user out of the imports, and say whether any was theirs.

    Whose row a message quotes is unknown, so every quotation is blanked. An unfinished import goes on: it leaves out
    the user's rows, and is marked so that its report is blanked when it ends.
    """
    imports, theirs = jobs.c.kind == "import", jobs.c.user_name == user
    telling = re.compile(rf"{_QUOTING.pattern}|{re.escape(user)}", re.IGNORECASE)
    for id, params in connection.execute(sa.select(jobs.c.id, jobs.c.params).where(imports, _UNFINISHED)).all():
        marked = params | {"name": _blank(params.get("name"), telling), "after_erasure": True}
        connection.execute(jobs.update().filter_by(id=id).values(params=marked))
    cleared = connection.execute(jobs.update().where(theirs).values(user_name=None, result=None))
    reports = sa.select(jobs.c.id, jobs.c.error, jobs.c.result, jobs.c.stage).where(imports)
    for row in connection.execute(reports).mappings().all():
        if (blanked := _blank(dict(row), telling)) != row:
            connection.execute(jobs.update().filter_by(id=row["id"]).values(blanked))
    return bool(cleared.rowcount)


def _blank(value: Any, telling: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {name: inner if name in _OUR_WORDS else _blank(inner, telling) for name, inner in value.items()}
    if isinstance(value, list):
        return [_blank(inner, telling) for inner in value]
    return ERASED if isinstance(value, str) and telling.search(value) else value


def _without_quotations(report: dict[str, Any], nameless: bool) -> dict[str, Any]:
    """A job that was running at an erasure still knows its file by the old name, with which an error begins."""
    blanked: dict[str, Any] = _blank(report, _QUOTING)
    if nameless:
        for file in (blanked.get("result") or {}).get("files", ()):
            file["name"] = ERASED
        if "error" in blanked:
            blanked["error"] = ERASED
    return blanked


def _retry(connection: sa.Connection, which: sa.ColumnElement[bool], error: str) -> None:
    """A job that keeps killing its process must not run for ever."""
    _end(connection, which & (jobs.c.attempts >= MAX_ATTEMPTS), state="failed", error=error)
    _requeue(connection, which, error=error)


def _requeue(connection: sa.Connection, which: sa.ColumnElement[bool], **values: Any) -> None:
    connection.execute(jobs.update().where(which).values(state="queued", lease=None, stage=None, progress=0, **values))


def _end(connection: sa.Connection, which: sa.ColumnElement[bool], **values: Any) -> bool:
    for params in connection.scalars(sa.select(jobs.c.params).where(which)).all():
        if params and params.get("after_erasure"):
            values = _without_quotations(values, params["name"] == ERASED) | {"stage": None}
    ending = jobs.update().where(which).values(lease=None, params=None, finished_at=dialects.now(connection), **values)
    ended = connection.scalars(ending.returning(jobs.c.upload)).all()
    if files := [upload for upload in ended if upload]:
        connection.execute(uploads.delete().where(uploads.c.upload.in_(files)))
    return bool(ended)
