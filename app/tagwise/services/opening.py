"""Opening the database, as every command does first."""

from tagwise.errors import SchemaMismatch
from tagwise.settings import Settings
from tagwise.storage import migrating
from tagwise.storage.database import Database


def open_database(settings: Settings) -> Database:
    db = Database(settings.database_url.get_secret_value())
    try:
        if settings.auto_migrate:
            migrating.migrate(db)
        elif not migrating.is_current(db):
            raise SchemaMismatch("The schema is out of date and TAGWISE_AUTO_MIGRATE is off. Run `tagwise migrate`.")
    except BaseException:
        db.close()
        raise
    return db


def migrate(settings: Settings) -> bool:
    """Bring the schema up to date whatever the settings say, and tell whether that changed it."""
    with Database(settings.database_url.get_secret_value()) as db:
        return migrating.migrate(db)


def check_schema(settings: Settings) -> None:
    """Raise unless the database's tables are exactly those that the code expects."""
    with Database(settings.database_url.get_secret_value()) as db:
        if not migrating.is_current(db):
            raise SchemaMismatch("The schema is out of date. Run `tagwise migrate`.")
        if differences := migrating.drift(db):
            raise SchemaMismatch("The tables differ from those expected:\n" + "\n".join(map(str, differences)))
