"""The life of a model: staged, activated, perhaps rolled back to, and at last pruned."""

import time
from typing import Any

import sqlalchemy as sa

from tagwise.core.model_format import FORMAT
from tagwise.records import ModelInfo
from tagwise.storage import dialects, former_ids, model_rows
from tagwise.storage.database import Database
from tagwise.storage.revisions import Write, read_state, writing
from tagwise.storage.schema import models

KEPT_HISTORY = 100
ROWS_DELETED_AT_ONCE = 2000


def read_models(connection: sa.Connection, number: int | None = None) -> list[ModelInfo]:
    """The models that have ever been active, or just one of them. Newest first."""
    active = read_state(connection).active_model
    query = sa.select(models).where(models.c.activated_at.is_not(None)).order_by(models.c.id.desc())
    clean = not holds_withdrawn(connection, active)
    return [
        ModelInfo(row.id, row.id == active, _available(row, clean), row.created_at, row.activated_at, row.summary)
        for row in connection.execute(query if number is None else query.filter_by(id=number))
    ]


def active_model(connection: sa.Connection) -> ModelInfo | None:
    number = read_state(connection).active_model
    return None if number is None else read_models(connection, number)[0]


def previous_model(connection: sa.Connection) -> int | None:
    """The model that was active when the active one was trained."""
    active = read_state(connection).active_model
    previous: int | None = connection.scalar(sa.select(models.c.previous_id).filter_by(id=active))
    return previous


def posts_learned_from(connection: sa.Connection, number: int) -> int:
    return int(connection.execute(sa.select(models.c.posts).filter_by(id=number)).scalar_one())


def with_rows(connection: sa.Connection) -> list[int]:
    return list(connection.scalars(sa.select(models.c.id).where(models.c.state != "pruned")))


def stage(write: Write, posts: int, summary: dict[str, Any], started_at: float) -> int:
    """Number a new model, whose job began at `started_at`.

    One job runs at a time, so any other staged model has lost its trainer.
    """
    number, now = write.take_ids("model"), dialects.now(write.connection)
    write.connection.execute(models.update().filter_by(state="staged").values(state="discarded"))
    row = {"id": number, "format": FORMAT, "state": "staged", "posts": posts, "summary": summary, "created_at": now}
    row |= {"previous_id": write.state["active_model"], "post_limit": write.next_id("post")}
    if (write.state["withdrawn_at"] or 0) >= started_at:
        row["withdrawn_at"] = write.state["withdrawn_at"]
    write.connection.execute(models.insert(), row)
    return number


def first_withdrawal(connection: sa.Connection) -> float | None:
    """Since when a stored model has held what a withdrawn post taught it."""
    since: float | None = connection.scalar(sa.select(sa.func.min(models.c.withdrawn_at)).filter_by(state="ready"))
    return since


def holds_withdrawn(connection: sa.Connection, number: int | None) -> bool:
    return connection.scalar(sa.select(models.c.withdrawn_at).filter_by(id=number)) is not None


def abandon(write: Write, number: int) -> None:
    write.connection.execute(models.update().filter_by(id=number, state="staged").values(state="discarded"))


def discard(write: Write, number: int) -> None:
    write.connection.execute(models.update().filter_by(id=number, state="ready").values(state="discarded"))


def is_discarded(connection: sa.Connection, number: int) -> bool:
    return connection.scalar(sa.select(models.c.state).filter_by(id=number)) in ("discarded", "pruned")


def activate(write: Write, number: int, changed_posts: int) -> None:
    """Serve this model, and count changes towards the next training from `changed_posts`."""
    now = dialects.now(write.connection)
    write.connection.execute(models.update().filter_by(id=number).values(state="ready", activated_at=now))
    write.state |= {"active_model": number, "trained_posts": changed_posts}
    write.log("model", [number])


def discard_old(write: Write, keep: int, started_at: float) -> None:
    """Give up all but the active model and those most recently active, `keep` in all.

    Those that cannot be read go too, and those that hold what was withdrawn before the active one's job began.
    """
    spoilt = (models.c.withdrawn_at < started_at) | (models.c.format != FORMAT)
    write.connection.execute(models.update().where(models.c.state == "ready", spoilt).values(state="discarded"))
    others = sa.select(models.c.id).where(models.c.state == "ready", models.c.id != write.state["active_model"])
    old = write.connection.scalars(others.order_by(models.c.activated_at.desc()).offset(keep - 1)).all()
    write.connection.execute(models.update().where(models.c.id.in_(old)).values(state="discarded"))
    former_ids.expire(write)
    forgotten = models.c.id < write.next_id("model") - KEPT_HISTORY
    write.connection.execute(models.delete().where(models.c.state == "pruned", forgotten))


def prune(db: Database) -> None:
    """Delete the rows of discarded models, in transactions short enough to let other writers in."""
    with db.snapshot() as connection:
        discarded = connection.scalars(sa.select(models.c.id).filter_by(state="discarded")).all()
    for number in discarded:
        for table in model_rows.TABLES:
            _empty(db, table, number)
        with db.transaction() as connection:
            connection.execute(models.update().filter_by(id=number).values(state="pruned"))


def _empty(db: Database, table: sa.Table, number: int) -> None:
    key = list(table.primary_key)
    some = sa.select(*key).filter_by(model_id=number).order_by(*key).limit(ROWS_DELETED_AT_ONCE)
    while True:
        # Under the write lock, so that it cannot deadlock with an erasure.
        with writing(db, patient=True) as write:
            began = time.monotonic()
            deleted = write.connection.execute(table.delete().where(sa.tuple_(*key).in_(some))).rowcount
        if deleted < ROWS_DELETED_AT_ONCE:
            return
        # SQLite has no queue of writers: they poll, and get in only if the lock is often free.
        time.sleep(time.monotonic() - began)


def _available(row: sa.Row[Any], active_is_clean: bool) -> bool:
    """Once the model being served is free of withdrawn posts, no rollback may bring them back."""
    return bool(row.state == "ready" and row.format == FORMAT and not (active_is_clean and row.withdrawn_at))
