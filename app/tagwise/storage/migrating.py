"""Bringing the schema up to date, and telling when it is not.

Alembic is loaded only when there is work for it. Every command checks the schema, and would else start 0.1 s later.
"""

import threading
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from tagwise.errors import SchemaMismatch
from tagwise.storage import dialects, directory
from tagwise.storage.database import PATIENT_WAIT, Database
from tagwise.storage.schema import metadata

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the migrations inside the package. A checkout has them at its top.
MIGRATIONS = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parents[1] / "migrations"
# Alembic keeps the connection that it is migrating in a global.
_ALEMBIC = threading.Lock()


def is_current(db: Database) -> bool:
    """Whether there is nothing to migrate. Refuses a database that a newer release has written."""
    with db.snapshot() as connection:
        return _is_current(connection)


def migrate(db: Database, revision: str = "head") -> bool:
    """Apply what is missing in one transaction, and say whether anything was."""
    if is_current(db):
        return False
    from alembic import command
    from alembic.config import Config

    with _ALEMBIC, db.transaction(PATIENT_WAIT) as connection:
        dialects.lock_schema(connection)
        if _is_current(connection):
            return False
        if _stored_revision(connection) is None:
            _refuse_foreign_tables(connection)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision)
    return True


def drift(db: Database) -> list[Any]:
    """How the database's tables differ from those in `schema`."""
    from alembic.autogenerate import compare_metadata
    from alembic.runtime.migration import MigrationContext

    with db.snapshot() as connection:
        own = {"include_name": lambda name, *_: name != directory.table.name}
        return list(compare_metadata(MigrationContext.configure(connection, opts=own), metadata))


def known_revisions() -> list[str]:
    """Oldest first. A migration's file is named after its revision, which is its number."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def _stored_revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _is_current(connection: sa.Connection) -> bool:
    known, stored = known_revisions(), _stored_revision(connection)
    if stored is not None and stored not in known:
        raise SchemaMismatch(
            f"The database is at schema revision {stored}, which this release does not know. It was written by a "
            "newer release of Tagwise, or by another program. Upgrade Tagwise, or restore an earlier backup."
        )
    return stored == known[-1]


def _refuse_foreign_tables(connection: sa.Connection) -> None:
    if taken := sorted(set(sa.inspect(connection).get_table_names()) & set(metadata.tables)):
        raise SchemaMismatch(
            f"The database holds another program's tables ({', '.join(taken)}). Give Tagwise a database of its own."
        )
