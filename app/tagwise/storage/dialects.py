"""Where PostgreSQL and SQLite differ: connecting, locking, bulk writes, long lists and the clock."""

import sqlite3
import time
from collections.abc import Iterable, Sequence, Sized
from typing import Any

import orjson
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from tagwise.errors import Invalid

_SETTING = "TAGWISE_DATABASE_URL"
_MIGRATION_LOCK = int.from_bytes(b"tagwise")
_BUSY_SECONDS = 10

# Without these, libpq waits for many minutes on a host that has vanished. The URL may override them.
_LIBPQ = {
    "connect_timeout": "3",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "15000",
    "application_name": "tagwise",
    "client_encoding": "utf8",
}


def create_engine(address: str) -> sa.Engine:
    try:
        url = sa.make_url(address)
    except (sa.exc.ArgumentError, ValueError):
        raise Invalid("is not a database URL", _SETTING) from None
    options: dict[str, Any] = {"hide_parameters": True, "pool_size": 5, "max_overflow": 10, "pool_timeout": 5}
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        if "@" in (url.host or ""):
            # The rest of the password would be taken for the host, and be quoted in errors.
            raise Invalid("an @ in the password must be written as %40", _SETTING)
        url = url.set(drivername="postgresql+psycopg", query={**_LIBPQ, **url.query})
        # Whatever the server's default: a writer that has waited for the lock must see what the last one wrote.
        options["isolation_level"] = "READ COMMITTED"
        # Prepared statements do not survive a pooler that hands out a connection for each transaction.
        return sa.create_engine(url, pool_pre_ping=True, connect_args={"prepare_threshold": None}, **options)
    if url.drivername != "sqlite" or url.host or url.username:
        raise Invalid("must start with sqlite:/// or postgresql://", _SETTING)
    if url.database in (None, "", ":memory:"):
        raise Invalid("must name a file, since several processes share the database", _SETTING)
    # The driver begins no transaction of its own: it would leave reads and schema changes out of them.
    engine = sa.create_engine(url, connect_args={"isolation_level": None, "timeout": _BUSY_SECONDS}, **options)
    sa.event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # Two processes that turn a new file to WAL at once fail at once, whatever the busy timeout.
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = FAST")
    connection.execute("PRAGMA journal_size_limit = 67108864")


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
    if is_postgres(connection):
        return column == sa.any_(sa.literal(list(values), ARRAY(column.type)))
    listed = sa.func.json_each(orjson.dumps(list(values)).decode()).table_valued("value")
    return column.in_(sa.select(listed.c.value))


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
    else:
        driver(connection).executemany(f"INSERT INTO {target} VALUES ({', '.join('?' * len(names))})", rows)
