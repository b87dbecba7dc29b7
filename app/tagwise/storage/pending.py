"""The parts of a large write that has been accepted whole, and that are still to be applied."""

import secrets
from collections.abc import Iterable

import sqlalchemy as sa

from tagwise.storage import dialects
from tagwise.storage.schema import pending_parts


def add(connection: sa.Connection, parts: Iterable[bytes]) -> str:
    """Store the parts of one request, and return the token by which they are taken."""
    request, now = secrets.token_hex(16), dialects.now(connection)
    dialects.bulk_insert(connection, pending_parts, ((request, at, now, data) for at, data in enumerate(parts)))
    return request


def take(connection: sa.Connection, request: str) -> bytes | None:
    """Remove the request's next part. Whoever holds the write lock applies it in the same transaction."""
    first = sa.select(sa.func.min(pending_parts.c.part)).filter_by(request=request).scalar_subquery()
    taken = pending_parts.delete().filter_by(request=request, part=first).returning(pending_parts.c.data)
    data: bytes | None = connection.scalar(taken)
    return data


def oldest(connection: sa.Connection) -> sa.Row[str, float] | None:
    """The request that has been unfinished for longest, and since when."""
    requests = sa.select(pending_parts.c.request, pending_parts.c.created_at)
    return connection.execute(requests.order_by(pending_parts.c.created_at).limit(1)).first()
