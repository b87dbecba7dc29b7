"""The directory: which sites there are, where each is stored, and the revision that each has announced.

It is made with the first site, so an installation with only the default site has none. It holds no data of a site's.
A row with no name stands for a store that is being filled or dropped.
"""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import sqlalchemy as sa

from tagwise.errors import Conflict, Unavailable
from tagwise.sites import DEFAULT_SITE, Site
from tagwise.storage import dialects
from tagwise.storage.database import WAIT, Database

ABANDONED_SECONDS = 24 * 3600
"""A store that has had no name for this long was left by a process that died while filling it."""

table = sa.Table(
    "site_directory",
    sa.MetaData(),
    sa.Column("name", sa.Text, unique=True),
    sa.Column("store", sa.Text, primary_key=True),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("schema", sa.Text, nullable=False),
    sa.Column("revision", sa.BigInteger, nullable=False),
)
_NAMED = table.c.name.is_not(None)
_SITES = sa.select(table.c.name, table.c.store, table.c.created_at, table.c.schema).where(_NAMED)
_DROPPED = 0.0


def list_sites(db: Database) -> list[Site]:
    return sorted((Site(*row) for row in _read(db, _SITES)), key=lambda site: site.name)


def find_site(db: Database, name: str) -> Site | None:
    return next((Site(*row) for row in _read(db, _SITES.filter_by(name=name))), None)


def read_announced(db: Database) -> dict[Site, int]:
    return {Site(*site): revision for *site, revision in _read(db, _SITES.add_columns(table.c.revision))}


def read_revisions(db: Database, stores: Collection[str]) -> dict[str, int]:
    """What these stores have announced. One that is missing has been deleted."""
    with _home(db).connect() as connection:
        wanted = dialects.among(connection, table.c.store, stores)
        return dict(connection.execute(sa.select(table.c.store, table.c.revision).where(_NAMED, wanted)).all())


def announce(db: Database, connection: sa.Connection, revision: int) -> None:
    """Tell every process's poll of the revision that `connection` is about to commit, or refuse for a deleted site.

    On SQLite this commits first, to another file. A follower goes on asking the site until it has that revision, so
    a crash between the two commits costs some reads and hides no change.
    """
    if db.store is None:
        return
    if dialects.is_postgres(connection):
        update = _announcement(connection.dialect.default_schema_name)
        listed = connection.execute(update, {"revision": revision, "own": db.store}).rowcount
    else:
        with _home(db).connect() as other:
            # No process that could miss this outlives a power cut, so it need not wait for the disk.
            other.exec_driver_sql("PRAGMA synchronous = NORMAL")
            listed = other.execute(_announcement(None), {"revision": revision, "own": db.store}).rowcount
    if not listed:
        raise Unavailable(f"The site {db.site} has been deleted.")


def reserve_store(db: Database, name: str) -> Database:
    """An empty store for a site, which nobody can reach until `name_store`."""
    store = f"site_{secrets.token_hex(8)}"
    with db.explained():
        db.stores.create(db.stores.directory)
        with _changing(db) as connection:
            dialects.lock_schema(connection)
            table.create(connection, checkfirst=True)
            row = {"store": store, "created_at": dialects.now(connection), "schema": "", "revision": 0}
            connection.execute(table.insert(), row)
        return db.of(name, store)


def name_store(db: Database, schema: str, revision: int) -> None:
    try:
        with _changing(db) as connection:
            reserved = table.update().where(table.c.store == db.store, table.c.created_at != _DROPPED)
            if not connection.execute(reserved.values(name=db.site, schema=schema, revision=revision)).rowcount:
                raise Conflict("The site took so long to fill that it was given up.")
    except sa.exc.IntegrityError:
        raise Conflict(f"There is already a site {db.site}.") from None


def note_schema(db: Database, schema: str) -> None:
    with _changing(db) as connection:
        connection.execute(table.update().filter_by(store=db.store).values(schema=schema))


def give_up_store(db: Database) -> None:
    """From this commit on, the site takes no write and no server wakes it. `drop_stores` removes its data."""
    with _changing(db) as connection:
        connection.execute(table.update().filter_by(store=db.store).values(name=None, created_at=_DROPPED))


def drop_stores(db: Database, now: float) -> None:
    """Drop the stores of deleted sites, and those that were never finished."""
    unwanted = sa.select(table.c.store).where(~_NAMED, table.c.created_at < now - ABANDONED_SECONDS)
    for (store,) in _read(db, unwanted):
        give_up_store(db.of("", store))
        with db.explained():
            db.stores.drop(store, WAIT)
        with _changing(db) as connection:
            connection.execute(table.delete().filter_by(store=store))


@cache
def _announcement(schema: str | None) -> sa.Update:
    """It names its schema, which a site's transaction does not otherwise see."""
    listed = sa.table(table.name, *map(sa.column, table.c.keys()), schema=schema)
    return listed.update().where(listed.c.store == sa.bindparam("own"), listed.c.name.is_not(None))


def _home(db: Database) -> Database:
    return db.of(DEFAULT_SITE, db.stores.directory)


def _read(db: Database, query: sa.Select[*tuple[Any, ...]]) -> list[sa.Row[*tuple[Any, ...]]]:
    if not db.stores.exists(db.stores.directory):
        return []
    with _home(db).connect() as connection:
        return list(connection.execute(query)) if connection.dialect.has_table(connection, table.name) else []


@contextmanager
def _changing(db: Database) -> Iterator[sa.Connection]:
    with _home(db).connect() as connection:
        if not dialects.is_postgres(connection):
            connection.exec_driver_sql("PRAGMA synchronous = FULL")
        dialects.begin_write(connection, WAIT)
        yield connection
        connection.commit()
