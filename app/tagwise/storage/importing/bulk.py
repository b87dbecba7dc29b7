"""The quickest way to get many rows into each database."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.csv
import sqlalchemy as sa

from tagwise.storage.database import Database
from tagwise.storage.dialects import driver, is_postgres

Connection = sa.Connection

_ROWS_A_STATEMENT = 100
_CSV = pyarrow.csv.WriteOptions(include_header=False)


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


def copy_batches(connection: Connection, table: str, batches: Iterable[pa.RecordBatch]) -> Iterator[int]:
    """Write the batches, and yield the size of each. `table` may be followed by its columns in brackets."""
    if not is_postgres(connection):
        for batch in batches:
            _insert(driver(connection), table, batch)
            yield len(batch)
        return
    with driver(connection).cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN (FORMAT csv)") as copy:
        for batch in batches:
            text = pa.BufferOutputStream()
            pyarrow.csv.write_csv(batch, text, _CSV)
            copy.write(text.getvalue().to_pybytes())
            yield len(batch)


def _insert(sqlite: Any, table: str, batch: pa.RecordBatch) -> None:
    """SQLite has no COPY. Many rows to a statement is the quickest way in."""
    width = batch.num_columns
    values: list[Any] = [None] * (len(batch) * width)
    for at, column in enumerate(batch.columns):
        column = column.cast(pa.int8()) if pa.types.is_boolean(column.type) else column
        numeric = pa.types.is_integer(column.type) and not column.null_count
        values[at::width] = column.to_numpy().tolist() if numeric else column.to_pylist()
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
