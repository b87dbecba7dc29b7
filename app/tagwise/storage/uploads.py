"""Uploaded files, which wait in the database so that a worker on any machine can read them."""

from collections.abc import Iterator

import sqlalchemy as sa

from tagwise.storage import dialects
from tagwise.storage.schema import jobs, uploads

ABANDONED_SECONDS = 3600


def add_part(connection: sa.Connection, upload: str, part: int, data: bytes) -> None:
    row = {"upload": upload, "part": part, "created_at": dialects.now(connection), "data": data}
    connection.execute(uploads.insert(), row)


def read_parts(connection: sa.Connection, upload: str) -> Iterator[bytes]:
    parts = sa.select(uploads.c.data).filter_by(upload=upload).order_by(uploads.c.part)
    yield from connection.scalars(parts.execution_options(yield_per=1))


def delete_upload(connection: sa.Connection, upload: str) -> None:
    connection.execute(uploads.delete().filter_by(upload=upload))


def delete_abandoned(connection: sa.Connection) -> None:
    """Delete what a server that died while receiving a file left behind."""
    silent = sa.func.max(uploads.c.created_at) < dialects.now(connection) - ABANDONED_SECONDS
    jobless = ~sa.exists().where(jobs.c.upload == uploads.c.upload)
    for upload in connection.scalars(
        sa.select(uploads.c.upload).where(jobless).group_by(uploads.c.upload).having(silent)
    ).all():
        delete_upload(connection, upload)
