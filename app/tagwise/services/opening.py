"""Opening a site's database, as every command does first."""

from collections.abc import Iterator

from tagwise.errors import Invalid, SchemaMismatch
from tagwise.services.sites import get_site, list_sites
from tagwise.settings import Settings
from tagwise.sites import DEFAULT_SITE, Site, in_share
from tagwise.storage import directory, migrating
from tagwise.storage.database import Database

_OUT_OF_DATE = "The schema is out of date and TAGWISE_AUTO_MIGRATE is off. Run `tagwise migrate`."


def open_database(settings: Settings) -> Database:
    """The database of the site that the settings name, by default the default site's."""
    if settings.site and "," in settings.site:
        raise Invalid("this command works on one site at a time", "site")
    db = open_installation(settings)
    try:
        return open_site(db, settings, settings.site or DEFAULT_SITE)
    except BaseException:
        db.close()
        raise


def open_installation(settings: Settings) -> Database:
    """The default site's database, once it and the sites in the settings' share have this release's schema."""
    db = Database(settings.database_url.get_secret_value())
    try:
        if settings.auto_migrate:
            migrating.migrate(db)
        elif not migrating.is_current(db):
            raise SchemaMismatch(_OUT_OF_DATE)
        for site in _share(db, settings):
            current_database(db, settings, site)
    except BaseException:
        db.close()
        raise
    return db


def open_site(db: Database, settings: Settings, name: str) -> Database:
    return db.default if name == DEFAULT_SITE else current_database(db, settings, get_site(db, name))


def current_database(db: Database, settings: Settings, site: Site) -> Database:
    """A site's database, migrated if need be. The directory tells, so that a thousand sites take one query."""
    own = db.of(site.name, site.store)
    if site.schema != migrating.known_revisions()[-1]:
        if not settings.auto_migrate and not migrating.is_current(own):
            raise SchemaMismatch(_OUT_OF_DATE)
        _migrate(own)
    return own


def migrate(settings: Settings) -> bool:
    """Bring the schemas up to date whatever the settings say, and tell whether that changed any."""
    with Database(settings.database_url.get_secret_value()) as db:
        return any([_migrate(own) for own in _databases(db, settings)])


def check_schema(settings: Settings) -> None:
    """Raise unless every site's tables are exactly those that the code expects."""
    with Database(settings.database_url.get_secret_value()) as db:
        for own in _databases(db, settings):
            whose = f" of the site {own.site}" if own.store else ""
            if not migrating.is_current(own):
                raise SchemaMismatch(f"The schema{whose} is out of date. Run `tagwise migrate`.")
            if differences := "\n".join(map(str, migrating.drift(own))):
                raise SchemaMismatch(f"The tables{whose} differ from those expected:\n{differences}")


def _migrate(db: Database) -> bool:
    changed = migrating.migrate(db)
    if db.store:
        directory.note_schema(db, migrating.known_revisions()[-1])
    return changed


def _databases(db: Database, settings: Settings) -> Iterator[Database]:
    """The default site always comes first: its revision is what keeps an older release out."""
    yield db
    if settings.site not in (None, DEFAULT_SITE) and not _share(db, settings):
        raise Invalid(f"there is no site {settings.site}", "site")
    for site in _share(db, settings):
        yield db.of(site.name, site.store)


def _share(db: Database, settings: Settings) -> list[Site]:
    return [site for site in list_sites(db) if in_share(site.name, settings.site)]
