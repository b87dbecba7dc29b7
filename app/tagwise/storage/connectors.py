"""Each connector's last run, and what it remembers between runs."""

from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa

from tagwise.records import CLAIM
from tagwise.storage import dialects, tombstones
from tagwise.storage.revisions import read_state
from tagwise.storage.schema import connector_memory, connectors


def read_connectors(connection: sa.Connection, user: str | None = None) -> list[sa.Row[Any]]:
    query = sa.select(connectors).order_by(connectors.c.user_name, connectors.c.name)
    return list(connection.execute(query if user is None else query.where(connectors.c.user_name == user)))


def add_connector(connection: sa.Connection, user: str, name: str, **values: Any) -> None:
    connection.execute(connectors.insert().values(user_name=user, name=name, **values))


def update_connector(connection: sa.Connection, user: str, name: str, **values: Any) -> bool:
    return connection.execute(connectors.update().where(_of(connectors, user, name)).values(**values)).rowcount > 0


def lock_lease(connection: sa.Connection, user: str, name: str) -> str | None:
    """The lease of the latest pass. Until this transaction ends, none of the user's connectors can change."""
    query = sa.select(connectors.c.name, connectors.c.lease).where(_of(connectors, user, None))
    leases: dict[str, str] = dict(connection.execute(query.order_by(connectors.c.name).with_for_update()).all())
    return leases.get(name)


def claims_of_others(
    connection: sa.Connection, user: str, name: str, among: Collection[str] | None = None
) -> list[str]:
    key = connector_memory.c.key
    query = sa.select(key).where(_of(connector_memory, user, None), connector_memory.c.name != name)
    wanted = key.startswith(CLAIM) if among is None else dialects.among(connection, key, among)
    return list(connection.scalars(query.where(wanted).order_by(key)))


def read_memory(connection: sa.Connection, user: str, name: str) -> dict[str, str]:
    query = sa.select(connector_memory.c.key, connector_memory.c.value).where(_of(connector_memory, user, name))
    return {key: value for key, value in connection.execute(query)}


def save_memory(connection: sa.Connection, user: str, name: str, entries: Mapping[str, str | None]) -> None:
    replaced = dialects.among(connection, connector_memory.c.key, entries)
    connection.execute(connector_memory.delete().where(_of(connector_memory, user, name), replaced))
    rows = [(user, name, key, value) for key, value in entries.items() if value is not None]
    dialects.bulk_insert(connection, connector_memory, rows)


def delete_connectors(connection: sa.Connection, user: str, name: str | None = None) -> bool:
    """Delete one of a user's connectors, or all. Its row goes first, which waits for a pass that is saving."""
    found = connection.scalars(
        connectors.delete().where(_of(connectors, user, name)).returning(connectors.c.name)
    ).all()
    for each in found:
        bury(connection, user, each)
    connection.execute(connector_memory.delete().where(_of(connector_memory, user, name)))
    return bool(found)


def bury(connection: sa.Connection, user: str, name: str) -> None:
    """Remember for a while, and under no name, that a connector was erased."""
    tombstones.save(connection, {_grave(connection, user, name): tombstones.Tombstone(dialects.now(connection))})


def is_buried(connection: sa.Connection, user: str, name: str) -> bool:
    return bool(tombstones.find(connection, [_grave(connection, user, name)]))


def _grave(connection: sa.Connection, user: str, name: str) -> int:
    return tombstones.digest(read_state(connection).salt, user, f"\0{name}")


def _of(table: sa.Table, user: str, name: str | None) -> sa.ColumnElement[bool]:
    of_user = table.c.user_name == user
    return of_user if name is None else of_user & (table.c.name == name)
