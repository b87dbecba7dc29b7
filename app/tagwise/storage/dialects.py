"""Where PostgreSQL and SQLite differ: locking, bulk writes, long lists and the clock."""

import time
from collections.abc import Iterable, Sequence, Sized
from functools import lru_cache
from itertools import chain, islice
from typing import Any

import orjson
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

_MIGRATION_LOCK = int.from_bytes(b"tagwise")
Query = sa.Select[*tuple[Any, ...]]
_VALUE = sa.literal_column("json_each.value", sa.Text)
_ROWS_A_STATEMENT = 500


def is_postgres(connection: sa.Connection) -> bool:
    return connection.dialect.name == "postgresql"


def driver(connection: sa.Connection) -> Any:
    """The psycopg or sqlite3 connection underneath."""
    return connection.connection.driver_connection


def begin_snapshot(connection: sa.Connection) -> None:
    postgres = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
    connection.exec_driver_sql(postgres if is_postgres(connection) else "BEGIN")


def begin_write(connection: sa.Connection, wait: float) -> None:
    """Begin a transaction that waits at most `wait` seconds for other writers."""
    milliseconds = int(wait * 1000)
    if is_postgres(connection):
        # The second limit frees the write lock if its holder is cut off in mid-transaction.
        connection.exec_driver_sql(
            f"SET LOCAL lock_timeout = {milliseconds};"
            f"SET LOCAL idle_in_transaction_session_timeout = {max(milliseconds, 60_000)}"
        )
    else:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {milliseconds}")
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def empty_log(connection: sa.Connection) -> None:
    """Have SQLite drop the old pages in its write-ahead log, unless a long read needs them. Later writes reuse it."""
    if not is_postgres(connection):
        connection.exec_driver_sql("PRAGMA busy_timeout = 500")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def lock_schema(connection: sa.Connection) -> None:
    """Keep other migrations out until commit. A write transaction on SQLite does so already."""
    if is_postgres(connection):
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))


def now(connection: sa.Connection) -> float:
    """The database's clock, which is the only one that all replicas share."""
    if is_postgres(connection):
        return float(connection.exec_driver_sql("SELECT extract(epoch FROM clock_timestamp())").scalar_one())
    return time.time()


def among(connection: sa.Connection, column: sa.ColumnElement[Any], values: Iterable[Any]) -> sa.ColumnElement[bool]:
    """`column IN values` with a single parameter, since both databases limit their number."""
    postgres = is_postgres(connection)
    return _among(postgres, column, None, _listed(postgres, values))


def among_few(connection: sa.Connection, column: sa.ColumnElement[Any], query: Query) -> sa.ColumnElement[bool]:
    """`column IN query` by the column's index. Left to itself, PostgreSQL would read the whole table."""
    return column == sa.any_(sa.func.array(query.scalar_subquery())) if is_postgres(connection) else column.in_(query)


def where_among(connection: sa.Connection, query: Query, **lists: Iterable[Any]) -> Sequence[Any]:
    """The rows of a constant query whose selected columns of these names are among the lists.

    The statement is built once. Building it takes as long as running it, and each group of writes runs a dozen.
    """
    postgres = is_postgres(connection)
    values = {name: _listed(postgres, each) for name, each in lists.items()}
    return connection.execute(_narrowed(postgres, query, *lists), values).all()


@lru_cache
def _narrowed(postgres: bool, query: Query, *names: str) -> Query:
    return query.where(*(_among(postgres, query.selected_columns[name], name, None) for name in names))


def _listed(postgres: bool, values: Iterable[Any]) -> list[Any] | str:
    return list(values) if postgres else orjson.dumps(list(values)).decode()


def _among(postgres: bool, column: sa.ColumnElement[Any], name: str | None, value: Any) -> sa.ColumnElement[bool]:
    if postgres:
        return column == sa.any_(sa.bindparam(name, value, ARRAY(column.type)))
    return column.in_(sa.select(_VALUE).select_from(sa.func.json_each(sa.bindparam(name, value, sa.Text))))


def bulk_insert(
    connection: sa.Connection, table: sa.Table, rows: Iterable[Sequence[Any]], columns: Sequence[str] | None = None
) -> None:
    """Insert tuples of plain values, by default for all the table's columns."""
    if isinstance(rows, Sized) and not rows:
        return
    names = [f'"{name}"' for name in columns or table.c.keys()]
    target = f'"{table.name}" ({", ".join(names)})'
    if is_postgres(connection):
        with driver(connection).cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        return
    # The driver gives up the interpreter for each statement, and on a busy server waits long to get it back.
    marks, left = f"({','.join('?' * len(names))})", iter(rows)
    while some := list(islice(left, _ROWS_A_STATEMENT)):
        driver(connection).execute(f"INSERT INTO {target} VALUES {','.join([marks] * len(some))}", [*chain(*some)])
