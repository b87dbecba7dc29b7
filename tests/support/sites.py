"""Sites made without a server, and a look at what they leave in the database."""

from pathlib import Path

import httpx
import sqlalchemy as sa

from tagwise.services.keys import create_key
from tagwise.services.sites import create_site, get_site
from tests.api.support import NO_CERTIFICATES, bearer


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


class ServedSite:
    """Stands in for a running `Server`, with the key of one of its sites."""

    def __init__(self, server, name, key):
        self._server, self.name, self.key = server, name, key
        self.client = httpx.Client(
            base_url=server.url, headers=bearer(key), timeout=120, trust_env=False, verify=NO_CERTIFICATES
        )

    @classmethod
    def create(cls, server, name):
        server.client.post("/admin/sites", json={"site": name}).raise_for_status()
        made = server.client.post("/admin/keys", json={"scope": "admin", "site": name}).raise_for_status()
        return cls(server, name, made.json()["key"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()

    def __getattr__(self, name):
        return getattr(self._server, name)

    def on(self, server):
        return ServedSite(server, self.name, self.key)

    def database(self, db):
        return db.of(self.name, get_site(db, self.name).store)
