"""Backups of whole sites, restored to either database."""

import zipfile

import pytest
import sqlalchemy as sa

from tagwise.errors import Conflict, Invalid, SchemaMismatch
from tagwise.services import backups, sites
from tagwise.services.keys import is_stored
from tagwise.services.opening import open_site
from tagwise.services.posts import list_posts
from tagwise.services.serving.replica import Replica
from tagwise.settings import load_settings
from tagwise.storage import backup_file, dumping, migrating, schema
from tagwise.storage.database import Database
from tests.support.databases import KINDS
from tests.support.servers import tagwise
from tests.support.sites import add_site, admin_key, stores
from tests.support.stored import save
from tests.support.waiting import soon

AWKWARD = {str: 'é\t"\\N\r\n\u2028😀', bytes: bytes(range(256)), float: 0.1 + 0.2, int: 7, bool: True}


def back_up(db, path, site=None):
    return backups.back_up(db, load_settings(site=site), path, lambda *_: None)


def restore(db, path, site=None, **options):
    return backups.restore(db, load_settings(site=site), path, lambda *_: None, **options)


def named(db, name):
    return open_site(db, load_settings(), name)


def fill_every_table(db):
    """One row of awkward values in each table, so that a table which is added later is tested too."""
    with db.transaction() as connection:
        for table in dumping.TABLES:
            if table is not schema.state:
                row = {
                    c.name: {"a": [1.5]} if isinstance(c.type, sa.JSON) else AWKWARD[c.type.python_type]
                    for c in table.c
                }
                connection.execute(table.insert(), row)


def rows(db):
    with db.snapshot() as connection:
        found = {table.name: connection.execute(table.select()).mappings().all() for table in dumping.TABLES}
    return found | {"state": {name: value for name, value in found["state"][0].items() if "revision" not in name}}


@pytest.fixture(params=KINDS)
def target(request, databases):
    with databases.fresh(request.param) as url, Database(url) as db:
        yield db


@pytest.fixture
def lite(sqlite_url):
    with Database(sqlite_url) as db:
        yield db


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup.zip"


def test_every_row_of_every_site_comes_back_on_either_database(db, target, path):
    acme = add_site(db, "acme")
    fill_every_table(acme)
    save(db, "ann", "a", ["Python"], title="A title", private=True)
    secret = admin_key(db)
    assert back_up(db, path) == restore(target, path) == ["default", "acme"]
    assert all(rows(acme).values())
    assert rows(named(target, "acme")) == rows(acme)
    assert rows(target) == rows(db)
    assert is_stored(target, secret)
    assert path.stat().st_mode & 0o077 == 0


def test_a_site_moves_under_another_name_without_its_keys(lite, target, path):
    save(lite, "ann", "a", ["python"])
    secret = admin_key(lite)
    add_site(lite, "other")
    back_up(lite, path, "default")
    assert restore(target, path, rename="acme") == ["acme"]
    acme = named(target, "acme")
    save(acme, "ann", "b", ["jazz"])
    assert [post.item for post in list_posts(acme, "ann").posts] == ["b", "a"]
    assert not is_stored(acme, secret)
    assert list_posts(target, "ann").posts == []


def test_a_restore_replaces_nothing(lite, path):
    save(lite, "ann", "a", ["python"])
    for name in "acme", "globex":
        add_site(lite, name)
    back_up(lite, path)
    sites.delete_site(lite, "globex")
    save(lite, "ann", "b", ["jazz"])
    with pytest.raises(Conflict, match="acme, default"):
        restore(lite, path)
    assert [site.name for site in sites.list_sites(lite)] == ["acme"]
    assert restore(lite, path, resume=True) == ["globex"]
    assert len(list_posts(lite, "ann").posts) == 2
    with pytest.raises(Invalid, match="exists already"):
        back_up(lite, path)
    with pytest.raises(Invalid, match="no site acmee"):
        back_up(lite, path.with_name("other.zip"), "globex,acmee")


@pytest.mark.parametrize("name", ["default", "acme"])
def test_a_backup_of_the_first_schema_is_migrated(databases, target, path, name):
    with databases.fresh("sqlite", migrated=False) as url, Database(url) as old, backup_file.creating(path) as backup:
        migrating.migrate(old, "0001")
        tables = sa.MetaData()
        with old.transaction() as connection:
            for values in (
                "users VALUES (0, 'ann')",
                "items VALUES (0, 'a', NULL, NULL, false, false)",
                "posts VALUES (0, 0, 0, 1000000, true, 'A title', NULL)",
            ):
                connection.exec_driver_sql(f"INSERT INTO {values}")
            connection.exec_driver_sql("UPDATE state SET next_user = 1, next_item = 1, next_post = 1")
            tables.reflect(connection)
            for table in tables.sorted_tables:
                backup.write(name, table.name, dumping.dump(connection, table))
        backup.sites[name] = "0001"
    restore(target, path)
    [post] = list_posts(named(target, name), "ann").posts
    assert (post.item, post.title, post.private, post.time) == ("a", "A title", True, 1)
    assert migrating.drift(named(target, name)) == []
    assert len(stores(target)) == (name != "default")


def test_a_damaged_or_newer_backup_restores_nothing(lite, path, tmp_path):
    save(add_site(lite, "acme"), "ann", "a", ["python"])
    back_up(lite, path, "acme")
    sites.delete_site(lite, "acme")
    whole, bad = path.read_bytes(), tmp_path / "bad.zip"
    inside = whole.index(b"acme/posts.jsonl") + 45
    for content in b"", whole[: len(whole) // 2], whole[:inside] + b"????" + whole[inside + 4 :]:
        bad.write_bytes(content)
        with pytest.raises(Invalid, match="damaged"):
            restore(lite, bad)
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(bad, "w") as partial:
        for name in set(source.namelist()) - {"acme/users.jsonl"}:
            partial.writestr(name, source.read(name))
    with pytest.raises(Invalid, match="lacks the table users"):
        restore(lite, bad)
    with backup_file.creating(tmp_path / "newer.zip") as backup:
        backup.sites["acme"] = "9999"
    with pytest.raises(SchemaMismatch, match="newer release"):
        restore(lite, tmp_path / "newer.zip")
    assert stores(lite) == set()


@pytest.mark.anyio
async def test_a_running_server_takes_up_a_restored_default_site(lite, target, path):
    save(lite, "ann", "a", ["python"])
    secret = admin_key(lite)
    back_up(lite, path)
    earlier = admin_key(target)
    async with Replica(target, load_settings()) as replica:
        restore(target, path)
        await soon(lambda: replica.sizes()["posts"] == 1)
        assert [replica.authenticate(key).id for key in (secret, earlier)] == [1, 2]


def test_the_commands_move_a_site(sqlite_url, postgres_url, path):
    assert tagwise(sqlite_url, "sites", "create", "acme").returncode == 0
    assert "the site acme" in tagwise(sqlite_url, "backup", path, "--site", "acme").stdout
    assert "the site acme" in tagwise(postgres_url, "restore", path).stdout
    assert tagwise(sqlite_url, "sites", "delete", "acme", "--yes").returncode == 0
    assert ["acme" in tagwise(url, "sites", "list").stdout for url in (sqlite_url, postgres_url)] == [False, True]
