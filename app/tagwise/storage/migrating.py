"""Bringing the schema up to date, and telling when it is not."""

from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from tagwise.errors import SchemaMismatch
from tagwise.storage import dialects
from tagwise.storage.database import PATIENT_WAIT, Database
from tagwise.storage.schema import metadata

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the migrations inside the package. A checkout has them at its top.
MIGRATIONS = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parents[1] / "migrations"


def is_current(db: Database) -> bool:
    """Whether there is nothing to migrate. Refuses a database that a newer release has written."""
    with db.snapshot() as connection:
        return _is_current(connection)


def migrate(db: Database, revision: str = "head") -> bool:
    """Apply what is missing in one transaction, and say whether anything was."""
    if is_current(db):
        return False
    with db.transaction(PATIENT_WAIT) as connection:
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
    with db.snapshot() as connection:
        return list(compare_metadata(MigrationContext.configure(connection), metadata))


def _stored_revision(connection: sa.Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def _is_current(connection: sa.Connection) -> bool:
    scripts = ScriptDirectory(str(MIGRATIONS))
    stored = _stored_revision(connection)
    if stored is not None and stored not in {script.revision for script in scripts.walk_revisions()}:
        raise SchemaMismatch(
            f"The database is at schema revision {stored}, which this release does not know. It was written by a "
            "newer release of Tagwise, or by another program. Upgrade Tagwise, or restore an earlier backup."
        )
    return stored == scripts.get_current_head()


def _refuse_foreign_tables(connection: sa.Connection) -> None:
    if taken := sorted(set(sa.inspect(connection).get_table_names()) & set(metadata.tables)):
        raise SchemaMismatch(
            f"The database holds another program's tables ({', '.join(taken)}). Give Tagwise a database of its own."
        )
