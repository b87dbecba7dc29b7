"""API keys, of which only a digest is stored."""

from collections.abc import Collection

import sqlalchemy as sa

from tagwise.records import Key, Scope
from tagwise.storage import dialects
from tagwise.storage.revisions import Write
from tagwise.storage.schema import keys


def read_keys(connection: sa.Connection, ids: Collection[int] | None = None) -> dict[str, Key]:
    """Keys by digest, oldest first."""
    query = sa.select(keys).order_by(keys.c.id)
    if ids is not None:
        query = query.where(dialects.among(connection, keys.c.id, ids))
    return {
        row.digest: Key(row.id, row.scope, row.user_name, row.label, row.created_at, row.expires_at)
        for row in connection.execute(query)
    }


def has_digest(connection: sa.Connection, digest: str) -> bool:
    return connection.scalar(sa.select(keys.c.id).filter_by(digest=digest)) is not None


def any_key(connection: sa.Connection) -> bool:
    lasting = keys.c.expires_at.is_(None) | (keys.c.expires_at > dialects.now(connection))
    return connection.scalar(sa.select(keys.c.id).where(lasting).limit(1)) is not None


def can_be_spared(connection: sa.Connection, key: Key) -> bool:
    """Whether an admin key has expired or has a successor. One that expires cannot succeed one that does not."""
    now = dialects.now(connection)
    lasting = keys.c.expires_at.is_(None) | (sa.false() if key.expires_at is None else keys.c.expires_at > now)
    others = sa.select(keys.c.id).where(keys.c.scope == "admin", keys.c.id != key.id, lasting).limit(1)
    return (key.expires_at is not None and key.expires_at <= now) or connection.scalar(others) is not None


def add_key(
    write: Write, digest: str, scope: Scope, user: str | None, label: str | None, expires_at: float | None
) -> Key:
    key = Key(write.take_ids("key"), scope, user, label, dialects.now(write.connection), expires_at)
    # A site may make a short-lived key for every page view, so the expired ones must not pile up.
    _delete(write, keys.c.expires_at <= key.created_at)
    dialects.bulk_insert(write.connection, keys, [(key.id, digest, scope, user, label, key.created_at, expires_at)])
    write.log("key", [key.id])
    return key


def delete_key(write: Write, id: int) -> bool:
    return _delete(write, keys.c.id == id)


def delete_keys_of(write: Write, user: str) -> bool:
    return _delete(write, keys.c.user_name == user)


def _delete(write: Write, where: sa.ColumnElement[bool]) -> bool:
    ids = write.connection.scalars(keys.delete().where(where).returning(keys.c.id)).all()
    write.log("key", ids)
    return bool(ids)
