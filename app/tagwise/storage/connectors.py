"""Each connector's last run, and what it remembers between runs."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from tagwise.storage import dialects
from tagwise.storage.schema import connector_memory, connectors


def read_connectors(connection: sa.Connection, user: str | None = None) -> list[sa.Row[Any]]:
    query = sa.select(connectors).order_by(connectors.c.user_name, connectors.c.name)
    return list(connection.execute(query if user is None else query.where(connectors.c.user_name == user)))


def add_connector(connection: sa.Connection, user: str, name: str, **values: Any) -> None:
    connection.execute(connectors.insert().values(user_name=user, name=name, **values))


def update_connector(connection: sa.Connection, user: str, name: str, **values: Any) -> bool:
    return connection.execute(connectors.update().where(_of(connectors, user, name)).values(**values)).rowcount > 0


def lock_lease(connection: sa.Connection, user: str, name: str) -> str | None:
    """The lease of the latest pass, which nobody can take or erase until this transaction ends."""
    query = sa.select(connectors.c.lease).where(_of(connectors, user, name))
    lease: str | None = connection.scalar(query.with_for_update())
    return lease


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
    found = connection.execute(connectors.delete().where(_of(connectors, user, name))).rowcount > 0
    connection.execute(connector_memory.delete().where(_of(connector_memory, user, name)))
    return found


def _of(table: sa.Table, user: str, name: str | None) -> sa.ColumnElement[bool]:
    of_user = table.c.user_name == user
    return of_user if name is None else of_user & (table.c.name == name)
