"""Creating, finding, listing and deleting sites."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tagwise.errors import Conflict, NotFound, NotPermitted, Unavailable
from tagwise.sites import DEFAULT_SITE, Site, check_site
from tagwise.storage import directory, migrating
from tagwise.storage.database import Database
from tagwise.storage.revisions import read_state


def create_site(db: Database, name: str) -> Site:
    with new_site(db, name):
        pass
    return get_site(db, name)


@contextmanager
def new_site(db: Database, name: str, revision: str = "head") -> Iterator[Database]:
    """An empty site at a schema revision. It is brought up to date and takes its name when the block ends."""
    if check_site(name) == DEFAULT_SITE or directory.find_site(db, name):
        raise Conflict(f"There is already a site {name}.")
    with _unnamed_store(db, name, revision) as site:
        yield site
        migrating.migrate(site)
        with site.connect() as connection:
            written = read_state(connection).revision
        directory.name_store(site, migrating.known_revisions()[-1], written)


@contextmanager
def scratch_store(db: Database, revision: str) -> Iterator[Database]:
    """Empty tables at a schema revision, which are dropped when the block ends."""
    with _unnamed_store(db, "", revision) as scratch:
        yield scratch
    _remove(scratch)


@contextmanager
def _unnamed_store(db: Database, name: str, revision: str) -> Iterator[Database]:
    site = None
    try:
        site = directory.reserve_store(db, name)
        with db.explained():
            db.stores.create(site.store)
        migrating.migrate(site, revision)
        yield site
    except BaseException as error:
        if site:
            with suppress(Unavailable):
                _remove(site)
        if isinstance(error, NotPermitted):
            raise Conflict(str(error)) from None
        raise


def get_site(db: Database, name: str) -> Site:
    site = directory.find_site(db, check_site(name))
    if site is None:
        raise NotFound(f"There is no site {name}.")
    return site


def list_sites(db: Database) -> list[Site]:
    """All but the default site, by name."""
    return directory.list_sites(db)


def delete_site(db: Database, name: str) -> None:
    if name == DEFAULT_SITE:
        raise Conflict("The default site cannot be deleted.")
    # An earlier attempt may have been cut short, and "no such site" must mean that its data is gone.
    directory.drop_stores(db, time.time())
    _remove(db.of(name, get_site(db, name).store))


def _remove(site: Database) -> None:
    directory.give_up_store(site)
    directory.drop_stores(site, time.time())
