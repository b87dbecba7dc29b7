"""The URLs that libpq reads work, and any other URL or a missing right gives one line."""

import socket
from urllib.parse import quote

import pytest

from tagwise.errors import Conflict, NotPermitted, TagwiseError
from tagwise.services import sites
from tagwise.services.importing import import_files
from tagwise.services.opening import open_database
from tagwise.settings import load_settings
from tagwise.storage.database import Database
from tests.support.servers import tagwise
from tests.support.sites import add_site
from tests.support.stored import execute, query, save


@pytest.fixture
def parts(postgres, postgres_url):
    """With a loopback port that refuses connections."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield {
            "account": f"tagwise:{postgres.password}",
            "password": postgres.password,
            "port": postgres.port,
            "closed": closed.getsockname()[1],
            "name": postgres_url.rpartition("/")[2],
            "folder": quote(str(postgres.folder), safe=""),
        }


@pytest.mark.parametrize(
    "url",
    [
        "postgres://{account}@127.0.0.1:{port}/{name}?sslmode=prefer&application_name=mine",
        "postgresql+psycopg://{account}@127.0.0.1:{port}/{name}",
        "postgresql://{account}@127.0.0.1:{closed},127.0.0.1:{port}/{name}?target_session_attrs=read-write",
        "postgresql://{account}@{folder}:{port}/{name}",
        "postgresql:///{name}?host={folder}&port={port}&user=tagwise&password={password}",
        "postgresql://{account}@127.0.0.1:{port}?dbname={name}&options=-c%20statement_timeout%3D60000",
    ],
)
def test_a_url_that_libpq_reads(parts, url):
    with open_database(load_settings(database_url=url.format(**parts))) as db:
        assert query(db, "SELECT current_database()") == [(parts["name"],)]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://{account}@127.0.0.1:{port}/{name}?pgbouncer=true", "no option pgbouncer"),
        ("postgresql://{account}@127.0.0.1:{port}/{name}?sslmode=perhaps", "sslmode"),
        ("postgresql://{account}@127.0.0.1:{port}/{name}?connect_timeout=soon", "connect_timeout"),
        ("postgresql://{account}%zz@127.0.0.1:{port}/{name}", "Percent-encode"),
        ("postgresql://{account}%ff@127.0.0.1:{port}/{name}", "Percent-encode"),
        ("postgresql://{account}@more@127.0.0.1:{port}/{name}", "%40"),
        ("postgresql://{account}/more@127.0.0.1:{port}/{name}", "%2F"),
        ("postgresql://{account}@127.0.0.1:{closed}/{name}", "unavailable"),
        ("postgresql://{account}@127.0.0.1,127.0.0.1/{name}?port={port},{port},{port}", "port"),
        ("postgresql://{account}@127.0.0.1:{port}/missing", "does not exist"),
        ("postgresql://{account}@127.0.0.1:{port}/{name}?options=-csearch_path%3Dmissing", "no schema"),
        ("postgresql+asyncpg://{account}@127.0.0.1:{port}/{name}", "must start with"),
    ],
)
def test_any_other_url_gives_one_line_with_no_password(parts, url, cause):
    with pytest.raises(TagwiseError, match=cause) as raised:
        open_database(load_settings(database_url=url.format(**parts)))
    assert "\n" not in str(raised.value) and parts["password"] not in str(raised.value)


@pytest.fixture
def limited(postgres, databases):
    """The owner of an empty database, and the URL of an account that may only connect to it."""
    with databases.fresh("postgresql", migrated=False) as url, Database(url) as owner:
        name = url.rpartition("/")[2]
        postgres.execute(f"CREATE ROLE {name} LOGIN PASSWORD '{postgres.password}'")
        execute(owner, f"REVOKE TEMP ON DATABASE {name} FROM PUBLIC; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
        yield owner, name, url.replace("tagwise:", f"{name}:")


def test_each_documented_right_is_needed_and_they_are_enough(limited, tmp_path):
    owner, name, url = limited
    refused = tagwise(url, "migrate")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "permission denied for schema public" in refused.stderr
    execute(owner, f"GRANT CREATE ON SCHEMA public TO {name}")
    settings, file = load_settings(database_url=url), tmp_path / "posts.csv"
    file.write_text("user,item,tags\nann,b,jazz\n")
    with open_database(settings) as db:
        save(db, "ann", "a", ["python"])
        with pytest.raises(NotPermitted, match="temporary tables"):
            import_files(db, settings, [file])
        with pytest.raises(Conflict, match="permission denied for database"):
            sites.create_site(db, "acme")
        assert sites.list_sites(db) == []
        execute(owner, f"GRANT TEMP, CREATE ON DATABASE {name} TO {name}")
        assert import_files(add_site(db, "acme"), settings, [file]).posts_added == 1
        sites.delete_site(db, "acme")


def test_an_installation_in_a_schema_of_its_own_has_its_own_sites(postgres_url):
    with Database(postgres_url) as first:
        execute(first, 'CREATE SCHEMA "Second: 100%"')
        add_site(first, "acme")
    url = postgres_url + "?options=" + quote(r'-csearch_path="Second:\ 100%"', safe="")
    with open_database(load_settings(database_url=url)) as second:
        assert sites.list_sites(second) == []
        save(add_site(second, "acme"), "ann", "a", ["python"])
