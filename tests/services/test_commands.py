from pathlib import Path

import pytest
from typer.testing import CliRunner

from tagwise.cli.main import build_app
from tagwise.errors import Conflict, SchemaMismatch
from tagwise.services.keys import Keyring
from tagwise.services.loading import load_snapshot
from tests.support.servers import tagwise
from tests.support.stored import execute, query, save_community


@pytest.fixture
def run(database_url):
    runner = CliRunner(env={"TAGWISE_DATABASE_URL": database_url})
    return lambda *arguments: runner.invoke(build_app(), arguments, catch_exceptions=False).stdout


def test_keys(run, db, settings):
    secret = run("keys", "create", "--scope", "write", "--user", "[red]u", "--expires-in", "3600").strip()
    key = Keyring(settings, load_snapshot(db).keys).find(secret)
    assert (key.scope, key.user) == ("write", "[red]u")
    listing = run("keys", "list")
    assert "[red]u" in listing and secret not in listing
    run("keys", "revoke", str(key.id))
    assert "write" not in run("keys", "list")


def test_train_and_roll_back(run, db):
    assert "Model 1 is active" in run("train")
    save_community(db)
    assert "Model 2 is active" in run("train")
    assert "Model 1 is active" in run("models", "rollback")
    states = [line.split()[:2] for line in run("models", "list").splitlines() if line[0].isdigit()]
    assert states == [["2", "kept"], ["1", "active"]]
    with pytest.raises(Conflict):
        run("models", "rollback")


def test_migrate_checks_for_drift(run, db):
    assert "up to date" in run("migrate", "--check")
    execute(db, "ALTER TABLE users ADD COLUMN extra integer")
    with pytest.raises(SchemaMismatch, match="extra"):
        run("migrate", "--check")


def test_only_migrate_migrates_when_told_so(tmp_path):
    url = f"sqlite:///{tmp_path}/new.db"
    refused = tagwise(url, "keys", "list", auto_migrate=False)
    assert refused.returncode == 1
    assert "tagwise migrate" in refused.stderr and "Traceback" not in refused.stderr
    assert "has been migrated" in tagwise(url, "migrate", auto_migrate=False).stdout


def test_the_manuals_query_finds_the_trained_rules(run, db):
    save_community(db)
    run("train")
    manual = (Path(__file__).parents[2] / "docs" / "operations.md").read_text()
    assert query(db, manual.split("```sql")[1].split("```")[0]) == [("code", 36, 1.0), ("web", 18, 0.5)]
