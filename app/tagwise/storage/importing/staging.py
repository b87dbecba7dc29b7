"""Copies an import into temporary tables, which take no lock that others need and vanish with their process."""

from collections.abc import Callable

from tagwise.storage.dialects import is_postgres
from tagwise.storage.importing.bulk import Connection, copy_rows
from tagwise.storage.importing.workbench import TABLES, Workbench

COLUMNS = {
    "users": "code INTEGER, name TEXT",
    "items": "code INTEGER, name TEXT",
    "entries": "item INTEGER PRIMARY KEY, title TEXT, text TEXT, time BIGINT",
    "entry_tags": "item INTEGER, position INTEGER, spelling INTEGER",
    "tags": "code INTEGER, name TEXT",
    "spellings": "code INTEGER, tag INTEGER, text TEXT",
    "posts": "code INTEGER, owner INTEGER, item INTEGER, time BIGINT, private BOOLEAN, private_if_new BOOLEAN, "
    "title TEXT, text TEXT",
    "taggings": "post INTEGER, position INTEGER, spelling INTEGER, tag INTEGER, machine BOOLEAN",
}


def stage(connection: Connection, bench: Workbench, progress: Callable[[float], None]) -> None:
    """Give the connection each of the tables above as `import_<name>`."""
    # Unlike BEGIN, a savepoint may stand alone on SQLite as well as within a transaction.
    connection.exec_driver_sql("SAVEPOINT staging")
    total, done = sum(map(bench.count, COLUMNS)), 0.0
    for name, columns in COLUMNS.items():
        create(connection, f"import_{name}", columns)
        for count in copy_rows(connection, f"import_{name}", bench, TABLES[name]):
            done += count
            progress(done / total)
        analyse(connection, f"import_{name}")
    connection.exec_driver_sql("RELEASE SAVEPOINT staging")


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
