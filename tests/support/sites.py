"""Sites made without a server, and a look at what they leave in the database."""

from pathlib import Path

import sqlalchemy as sa

from tagwise.services.keys import create_key
from tagwise.services.sites import create_site


def add_site(db, name):
    """The new site's database."""
    return db.of(name, create_site(db, name).store)


def admin_key(db):
    return create_key(db, "admin")[1]


def stores(db):
    """The schemas or files of sites, whatever the directory says."""
    if db.engine.name == "sqlite":
        return {path.name.partition(".")[0] for path in Path(f"{db.engine.url.database}-sites").glob("site_*")}
    return {name for name in sa.inspect(db.engine).get_schema_names() if name.startswith("site_")}
