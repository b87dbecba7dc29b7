"""Copies an import into temporary tables, which take no lock that others need and vanish with their process."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.csv
import sqlalchemy as sa

from tagwise.storage.database import Database
from tagwise.storage.dialects import driver, is_postgres
from tagwise.storage.importing.workbench import Workbench

Connection = sa.Connection

COLUMNS = {
    "users": "code INTEGER, name TEXT",
    "items": "code INTEGER, name TEXT",
    "entries": "item INTEGER, title TEXT, text TEXT",
    "tags": "code INTEGER, name TEXT",
    "spellings": "code INTEGER, tag INTEGER, text TEXT",
    "posts": "code INTEGER, owner INTEGER, item INTEGER, time BIGINT, private BOOLEAN, private_if_new BOOLEAN, "
    "title TEXT, text TEXT",
    "taggings": "post INTEGER, position INTEGER, spelling INTEGER, tag INTEGER, machine BOOLEAN",
}

_ROWS_A_STATEMENT = 100
_CSV = pyarrow.csv.WriteOptions(include_header=False)


@contextmanager
def staged(db: Database, bench: Workbench, progress: Callable[[float], None]) -> Iterator[Connection]:
    """A connection that has each of the tables above as `import_<name>`."""
    with db.connect() as connection:
        try:
            if is_postgres(connection):
                connection.exec_driver_sql(
                    "SET LOCAL work_mem = '128MB'; SET LOCAL maintenance_work_mem = '256MB'; SET LOCAL jit = off;"
                    "SET LOCAL statement_timeout = 0"
                )
            else:
                connection.exec_driver_sql("PRAGMA cache_size = -200000")
                connection.exec_driver_sql("BEGIN")
            total, done = sum(map(bench.count, COLUMNS)), 0
            for name, columns in COLUMNS.items():
                create(connection, f"import_{name}", columns)
                for count in _copy(connection, f"import_{name}", bench.batches(name)):
                    done += count
                    progress(done / total)
                analyse(connection, f"import_{name}")
            if not is_postgres(connection):
                connection.commit()
            yield connection
        finally:
            connection.invalidate()  # Its temporary tables and settings must not go back to the pool.


def create(connection: Connection, table: str, columns: str) -> None:
    if is_postgres(connection):
        # Behind a pooler, the session outlives the transaction.
        connection.exec_driver_sql(f"CREATE TEMP TABLE {table} ({columns}) ON COMMIT DROP")
    else:
        # SQLite has no hash joins, but finds a row by its integer key for next to nothing.
        keyed = columns.replace("code INTEGER", "code INTEGER PRIMARY KEY")
        connection.exec_driver_sql(f"CREATE TEMP TABLE {table} ({keyed})")


def analyse(connection: Connection, table: str) -> None:
    """PostgreSQL gathers no statistics on temporary tables by itself, and cannot choose a join without them."""
    if is_postgres(connection):
        connection.exec_driver_sql(f"ANALYZE {table}")


def _copy(connection: Connection, table: str, batches: Iterable[pa.RecordBatch]) -> Iterator[int]:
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
