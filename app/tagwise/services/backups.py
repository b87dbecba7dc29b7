"""Backing up and restoring sites. Moving one is a backup of it here and a restore there."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tagwise.errors import Conflict, Invalid, SchemaMismatch, Unavailable
from tagwise.services import sites
from tagwise.settings import Settings
from tagwise.sites import DEFAULT_SITE, check_site, in_share
from tagwise.storage import backup_file, directory, dumping, migrating
from tagwise.storage.backup_file import Backup
from tagwise.storage.database import PATIENT_WAIT, Database

Progress = Callable[[str, float], None]


def back_up(db: Database, settings: Settings, path: Path, progress: Progress) -> list[str]:
    """Write each site in the settings' share as it stood at one moment, and return their names."""
    every = [db.default, *(db.of(site.name, site.store) for site in sites.list_sites(db))]
    chosen = [site for site in every if in_share(site.site, settings.site)]
    _check_share(settings, [site.site for site in every], "There is")
    with backup_file.creating(path) as backup:
        for done, site in enumerate(chosen):
            progress("Backing up", done / len(chosen))
            try:
                _save(site, backup)
            except Unavailable:
                # A site that is deleted meanwhile must not cost all the others their backup.
                if site.store is None or site.store in {listed.store for listed in sites.list_sites(db)}:
                    raise
    return list(backup.sites)


def restore(
    db: Database, settings: Settings, path: Path, progress: Progress, *, rename: str | None = None, resume: bool = False
) -> list[str]:
    """Add the backup's sites that are in the settings' share, each whole or not at all, and return their new names.

    A site that exists is never replaced: it stops the restore before it starts, or with `resume` is passed over.
    """
    with backup_file.opening(path) as backup:
        _check_share(settings, list(backup.sites), "The backup has")
        names = {site: site for site in backup.sites if in_share(site, settings.site)}
        if rename is not None:
            if len(names) != 1:
                raise Invalid("--as renames one site. Choose it with --site.")
            names = dict.fromkeys(names, check_site(rename))
        if not {backup.sites[site] for site in names} <= set(migrating.known_revisions()):
            raise SchemaMismatch("A newer release of Tagwise wrote this backup. Upgrade Tagwise.")
        taken = _taken(db) & set(names.values())
        if taken and not resume:
            raise Conflict(
                f"Nothing was restored, since this database has data of: {', '.join(sorted(taken)[:10])}. "
                "Choose other sites with --site, give another name with --as, or add --skip-existing."
            )
        names = {site: name for site, name in names.items() if name not in taken}
        for done, (site, name) in enumerate(names.items()):
            progress("Restoring", done / len(names))
            _restore_site(db.default, backup, site, name)
    return list(names.values())


def _check_share(settings: Settings, names: list[str], where: str) -> None:
    """A misspelt name among several must not pass for a site that is safe."""
    for pattern in settings.site.split(",") if settings.site else ():
        if not any(in_share(name, pattern) for name in names):
            raise Invalid(f"{where} no site {pattern}.")


def _save(site: Database, backup: Backup) -> None:
    with site.snapshot() as connection:
        for table in dumping.TABLES:
            backup.write(site.site, table.name, dumping.dump(connection, table))
    backup.sites[site.site] = migrating.known_revisions()[-1]


def _taken(db: Database) -> set[str]:
    with db.default.snapshot() as connection:
        used = set() if dumping.is_unused(connection) else {DEFAULT_SITE}
    return used | {site.name for site in directory.list_sites(db)}


def _restore_site(db: Database, backup: Backup, site: str, name: str) -> None:
    """An earlier release's rows go into that release's tables, and are then migrated."""
    revision, rows_of = backup.sites[site], partial(backup.read, site)
    # A key holds its site's name, and opens no other.
    with_keys = name == site
    if name != DEFAULT_SITE:
        with sites.new_site(db, name, revision) as new, new.transaction(PATIENT_WAIT) as connection:
            dumping.load(connection, rows_of, with_keys)
    elif revision == migrating.known_revisions()[-1]:
        _fill_default(db, rows_of, with_keys)
    else:
        with sites.scratch_store(db, revision) as scratch:
            with scratch.transaction(PATIENT_WAIT) as connection:
                dumping.load(connection, rows_of, with_keys)
            migrating.migrate(scratch)
            tables = {table.name: table for table in dumping.TABLES}
            with scratch.snapshot() as migrated:
                _fill_default(db, lambda table: dumping.dump(migrated, tables[table]), with_keys)


def _fill_default(db: Database, rows_of: Callable[[str], dumping.Rows], with_keys: bool) -> None:
    with db.transaction(PATIENT_WAIT) as connection:
        dumping.lock(connection)
        if not dumping.is_unused(connection):
            raise Conflict("The default site has been written to meanwhile, and was not restored.")
        dumping.load(connection, rows_of, with_keys)
