"""Every table of a site as plain values, out of one database and into another of either kind.

It works from the tables' descriptions, so a new table needs nothing here.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from tagwise.storage import dialects, directory, schema

Rows = Iterator[Sequence[Any]]
"""The names of a table's columns, and then its rows."""

# Only followers read the change log, and they load a restored site afresh.
TABLES = [table for table in schema.metadata.sorted_tables if table is not schema.changes]
_BOOKKEEPING = (schema.state, schema.keys, schema.jobs)
_Codec = tuple[Callable[[Any], Any], Callable[[Any], Any]]
# JSON has no bytes and no infinity.
_CODECS: dict[type, _Codec] = {bytes: (lambda data: b64encode(data).decode(), b64decode), float: (repr, float)}


def dump(connection: sa.Connection, table: sa.Table) -> Rows:
    yield table.c.keys()
    columns = [sa.cast(column, sa.Text) if isinstance(column.type, sa.JSON) else column for column in table.c]
    # A row of bytes may hold a megabyte.
    at_once = 32 if any(isinstance(column.type, sa.LargeBinary) for column in table.c) else 1000
    query = sa.select(*columns).order_by(*table.primary_key).execution_options(yield_per=at_once)
    with connection.execute(query) as rows:
        yield from _converted(map(tuple, rows), list(table.c), 0)


def lock(connection: sa.Connection) -> None:
    """Take the site's write lock."""
    connection.execute(schema.state.select().with_for_update())


def is_unused(connection: sa.Connection) -> bool:
    """Whether the site holds nothing but keys and the history of its jobs."""
    tables = (table for table in TABLES if table not in _BOOKKEEPING)
    return not any(connection.scalar(sa.select(sa.exists().select_from(table))) for table in tables)


def load(connection: sa.Connection, rows_of: Callable[[str], Rows], with_keys: bool) -> None:
    """Replace the rows of the tables that the database has, which may be those of an earlier release."""
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: name not in ("alembic_version", directory.table.name))
    keys = found.tables[schema.keys.name]
    own_keys = connection.execute(keys.select().order_by(keys.c.id)).mappings().all()
    for table in found.sorted_tables:
        if table.name == schema.state.name:
            _load_state(connection, table, rows_of(table.name))
        else:
            connection.execute(table.delete())
            if table.name != schema.changes.name and (with_keys or table is not keys):
                _fill(connection, table, rows_of(table.name))
    for key in own_keys:
        _keep_key(connection, dict(key))


def _keep_key(connection: sa.Connection, key: dict[str, Any]) -> None:
    """Whoever could use the default site before it was filled still can, under a new id."""
    state, keys = schema.state, schema.keys
    if not connection.scalar(sa.select(sa.exists().where(keys.c.digest == key["digest"]))):
        following = connection.scalars(state.update().values(next_key=state.c.next_key + 1).returning(state.c.next_key))
        connection.execute(keys.insert(), key | {"id": following.one() - 1})


def _fill(connection: sa.Connection, table: sa.Table, rows: Rows) -> None:
    columns = [table.c[name] for name in next(rows)]
    dialects.bulk_insert(connection, table, _converted(rows, columns, 1), [column.name for column in columns])
    if dialects.is_postgres(connection):
        connection.exec_driver_sql(f'ANALYZE "{table.name}"')


def _load_state(connection: sa.Connection, table: sa.Table, rows: Rows) -> None:
    """The revision jumps past the log, so that a server which follows this site loads it again."""
    names = next(rows)
    [values] = _converted(rows, [table.c[name] for name in names], 1)
    old, new = connection.execute(table.select()).one(), dict(zip(names, values, strict=True))
    revision = max(old.revision, new["revision"]) + 1
    new |= {"revision": revision, "pruned_revision": revision}
    connection.execute(table.update().values(new))


def _converted(rows: Iterable[Sequence[Any]], columns: Sequence[sa.Column[Any]], way: int) -> Rows:
    kinds = (column.type.python_type for column in columns)
    codecs = [(at, _CODECS[kind][way]) for at, kind in enumerate(kinds) if kind in _CODECS]
    if not codecs:
        yield from rows
        return
    for row in map(list, rows):
        for at, convert in codecs:
            row[at] = None if row[at] is None else convert(row[at])
        yield row
