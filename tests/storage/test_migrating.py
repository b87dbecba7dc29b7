from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.script import ScriptDirectory

from tagwise.errors import Invalid, SchemaMismatch, Unavailable
from tagwise.services.opening import open_database
from tagwise.settings import load_settings
from tagwise.storage.database import Database
from tagwise.storage.migrating import MIGRATIONS, drift, is_current, known_revisions, migrate
from tests.support.databases import KINDS


@pytest.fixture(params=KINDS)
def blank_url(request, databases):
    with databases.fresh(request.param, migrated=False) as url:
        yield url


def execute(db, statement):
    with db.transaction() as connection:
        connection.exec_driver_sql(statement)


def test_the_migrations_build_the_schema_that_the_code_expects(db):
    assert drift(db) == []
    execute(db, "DROP INDEX posts_by_user")
    assert drift(db)


def test_the_files_names_give_alembics_own_order():
    assert known_revisions()[::-1] == [each.revision for each in ScriptDirectory(str(MIGRATIONS)).walk_revisions()]


def test_replicas_that_start_together_migrate_once(blank_url):
    def start(_):
        with Database(blank_url) as db:
            return migrate(db)

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(start, range(4))) == [False, False, False, True]


def test_without_auto_migrate_an_old_schema_is_refused_and_left_alone(blank_url):
    with pytest.raises(SchemaMismatch, match="tagwise migrate"):
        open_database(load_settings(database_url=blank_url, auto_migrate=False))
    with Database(blank_url) as db:
        assert not is_current(db)


def test_a_database_from_a_newer_release_is_refused(db, settings):
    execute(db, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SchemaMismatch, match="newer release"):
        open_database(settings)


def test_another_programs_tables_are_left_alone(blank_url):
    with Database(blank_url) as db:
        execute(db, "CREATE TABLE users (email text)")
        with pytest.raises(SchemaMismatch, match="users"):
            migrate(db)


@pytest.mark.parametrize("url", ["nonsense", "mysql://u:hunter2@h/d", "sqlite://", "postgres://u:a@hunter2@h/d"])
def test_a_bad_url_names_the_setting_and_not_the_password(url):
    with pytest.raises(Invalid, match="TAGWISE_DATABASE_URL") as caught:
        Database(url)
    assert "hunter2" not in str(caught.value)


def test_a_wrong_password_is_not_repeated(postgres):
    url = postgres.url().replace(postgres.password, "hunter2").replace("postgresql:", "postgres:")
    with pytest.raises(Unavailable, match="authentication failed") as caught:
        open_database(load_settings(database_url=url))
    assert "hunter2" not in str(caught.value)


def test_a_file_that_is_no_database_gets_a_message(tmp_path):
    (tmp_path / "notes.txt").write_text("not a database, " * 100)
    with pytest.raises(Unavailable, match="not a database"):
        open_database(load_settings(database_url=f"sqlite:///{tmp_path}/notes.txt"))
