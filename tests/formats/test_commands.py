"""Real processes: the commands, a killed import, and uploads to a running server."""

import json
import signal
import subprocess
import sys

import pytest

from tests.formats.test_importing import everything, indexes
from tests.support.servers import Server, environment, tagwise
from tests.support.waiting import eventually

CSV = "user,item,tag,timestamp\nu,a,café,86400\nu,,lost,\n"

KILLED_BEFORE_COMMIT = """
import os, pathlib, signal, sys
from tagwise.services.importing import import_files
from tagwise.settings import load_settings
from tagwise.storage.database import Database

settings = load_settings()
db = Database(settings.database_url.get_secret_value())
import_files(db, settings, [pathlib.Path(sys.argv[1])], before_commit=lambda *_: os.kill(os.getpid(), signal.SIGKILL))
"""


def test_import_then_export(sqlite_url, file):
    imported = tagwise(sqlite_url, "import", file(CSV, "tags.csv"))
    assert imported.stdout.splitlines() == [
        "tags.csv: CSV, utf-8. Rows: 2 read, 1 rejected.",
        "  line 3: item must not be empty",
        "Posts: 1 added, 0 updated, 0 unchanged.",
        "Of these, 1 public and 0 private, owned by 'u'.",
    ]
    assert json.loads(tagwise(sqlite_url, "export", "--user", "u").stdout) == {
        "user": "u",
        "item": "a",
        "tags": ["café"],
        "timestamp": "1970-01-02T00:00:00Z",
        "title": None,
        "text": None,
        "private": False,
        "machine_tags": [],
    }


def test_a_missing_file_gets_a_message(sqlite_url, tmp_path):
    failed = tagwise(sqlite_url, "import", tmp_path / "gone.csv")
    assert (failed.returncode, failed.stderr.splitlines()[-1]) == (1, "Error: gone.csv: No such file or directory.")


def test_a_killed_import_leaves_nothing(db, database_url, file, tmp_path):
    before = everything(db), indexes(db)
    path = file("user,item,tag\n" + "".join(f"u,{n},t\n" for n in range(30_000)))
    variables = environment(database_url) | {"TMPDIR": str(tmp_path)}
    killed = subprocess.run([sys.executable, "-c", KILLED_BEFORE_COMMIT, path], env=variables)
    assert killed.returncode == -signal.SIGKILL
    assert (everything(db), indexes(db)) == before


@pytest.fixture(scope="module")
def client(databases):
    with databases.fresh("postgresql") as url, Server(url) as server:
        yield server.client


def upload(client, content, **params):
    queued = client.post("/admin/imports", content=content, params=params)
    assert queued.status_code == 202, queued.text
    path = f"/admin/jobs/{queued.json()['id']}"
    eventually(lambda: client.get(path).json()["state"] in ("succeeded", "failed"), timeout=120)
    return client.get(path).json()


def test_an_upload_is_imported_and_served(client):
    job = upload(client, "page;tags\na;café\n;lost\n", name="mine.csv", user="u", column="item=page")
    assert (job["state"], job["result"]["posts_added"]) == ("succeeded", 1)
    assert job["result"]["files"][0]["rejections"] == [{"line": 3, "reason": "item must not be empty"}]
    assert [tag["tag"] for tag in client.post("/users/u/tags/predict", json={}).json()["tags"]] == ["café"]


def test_a_bad_upload_fails_its_job_with_the_cause(client):
    job = upload(client, "[{", name="../mine.json")
    assert (job["state"], job["error"].split(":")[0]) == ("failed", "../mine.json, line 1")


def test_uploads_that_are_refused_at_once(client):
    key = client.post("/admin/keys", json={"scope": "write"}).json()["key"]
    assert client.post("/admin/imports", content=CSV, headers={"Authorization": f"Bearer {key}"}).status_code == 403
    assert client.post("/admin/imports").status_code == 422
    assert client.post("/admin/imports?replace=true", content=CSV).status_code == 422
    assert client.post("/admin/imports", files={"file": CSV}).status_code == 422


def test_an_import_loads_no_compiler():
    program = "import sys, tagwise.cli.main, tagwise.services.importing, tagwise.services.opening; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "duckdb" in loaded and not {"numba", "scipy", "fastapi"} & set(loaded)
