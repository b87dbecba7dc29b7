"""The quickest way to get many rows into each database."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from tagwise.storage.database import Database
from tagwise.storage.dialects import driver, is_postgres
from tagwise.storage.importing.workbench import Workbench

Connection = sa.Connection

_ROWS_A_STATEMENT = 100


@contextmanager
def bulk_connection(db: Database) -> Iterator[Connection]:
    """A connection with the memory and time for large joins and sorts."""
    with db.connect() as connection:
        try:
            connection.exec_driver_sql(
                "SET LOCAL work_mem = '128MB'; SET LOCAL maintenance_work_mem = '256MB'; SET LOCAL jit = off;"
                "SET LOCAL statement_timeout = 0"
                if is_postgres(connection)
                else "PRAGMA cache_size = -200000"
            )
            yield connection
        finally:
            connection.invalidate()  # Its temporary tables and settings must not go back to the pool.


def copy_rows(connection: Connection, table: str, bench: Workbench, query: str) -> Iterator[float]:
    """Write the query's rows, and yield how many each step wrote. `table` may be followed by its columns."""
    if not is_postgres(connection):
        for columns in bench.columns(query):
            _insert(driver(connection), table, columns)
            yield len(columns[0])
        return
    with driver(connection).cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN (FORMAT csv)") as copy:
        for text, rows in bench.as_csv(query):
            copy.write(text)
            yield rows


def _insert(sqlite: Any, table: str, columns: list[list[Any]]) -> None:
    """SQLite has no COPY. Many rows to a statement is the quickest way in."""
    width = len(columns)
    values: list[Any] = [None] * (len(columns[0]) * width)
    for at, column in enumerate(columns):
        values[at::width] = column
    row = f"({','.join('?' * width)})"
    step = width * _ROWS_A_STATEMENT
    for start in range(0, len(values), step):
        some = values[start : start + step]
        sqlite.execute(f"INSERT INTO {table} VALUES {','.join([row] * (len(some) // width))}", some)


@contextmanager
def indexes_built_after(connection: Connection, tables: Sequence[sa.Table]) -> Iterator[None]:
    """Sorting once is several times quicker than growing an index row by row. A rollback restores the indexes."""
    dropped = _drop_indexes(connection, tables)
    yield
    for table in tables if dropped else ():
        if is_postgres(connection):
            key = ", ".join(table.primary_key.columns.keys())
            connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD CONSTRAINT {table.name}_pkey PRIMARY KEY ({key})")
        for index in table.indexes:
            index.create(connection)


def _drop_indexes(connection: Connection, tables: Sequence[sa.Table]) -> bool:
    """PostgreSQL allows it only to the tables' owner, and only while nobody reads them."""
    try:
        with connection.begin_nested():
            for table in tables:
                if is_postgres(connection):
                    connection.exec_driver_sql(f"LOCK TABLE {table.name} NOWAIT")
                    connection.exec_driver_sql(f"ALTER TABLE {table.name} DROP CONSTRAINT {table.name}_pkey")
                for index in table.indexes:
                    index.drop(connection)
    except sa.exc.DBAPIError as error:
        if getattr(error.orig, "sqlstate", None) not in ("42501", "55P03"):  # Not permitted, or locked.
            raise
        return False
    return True
