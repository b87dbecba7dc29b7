"""What a release stored opens, whole, in this one. Each `format_N` folder was written by `record.py`."""

import json
import lzma
import subprocess
from pathlib import Path

import pytest

from tagwise.storage.database import Database
from tagwise.storage.migrating import drift
from tests.api.support import bearer, items_of, tags_of
from tests.support.databases import KINDS
from tests.support.servers import Server
from tests.support.waiting import eventually

FOLDERS = sorted(Path(__file__).parent.glob("format_*"))


@pytest.fixture(params=[(f, kind) for f in FOLDERS for kind in KINDS], ids=lambda p: f"{p[0].name}-{p[1]}")
def release(request, databases):
    """The address of a copy of the database, the secrets of its keys, and the release's own answers."""
    folder, kind = request.param

    def read(suffix):
        return lzma.decompress((folder / f"{kind}.{suffix}.xz").read_bytes())

    with databases.fresh(kind, migrated=False) as url:
        if kind == "sqlite":
            Path(url.removeprefix("sqlite:///")).write_bytes(read("db"))
        else:
            psql = [databases.get_postgres().bin / "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", url]
            subprocess.run(psql, input=read("sql"), check=True, stdout=subprocess.DEVNULL)
        recorded = json.loads(read("json"))
        yield url, recorded["secrets"], recorded["answers"]


def shaped_like(recorded, answer):
    """The answer without the fields that later releases have added."""
    if isinstance(recorded, dict) and isinstance(answer, dict):
        return {name: shaped_like(value, answer[name]) for name, value in recorded.items() if name in answer}
    if isinstance(recorded, list) and isinstance(answer, list) and len(recorded) == len(answer):
        return [shaped_like(*pair) for pair in zip(recorded, answer, strict=True)]
    return answer


def history(answer):
    return {model["id"]: (model["created_at"], model["summary"]) for model in answer["models"]}


def check_answers(http):
    assert "python" in tags_of(http.post("/users/user-2/tags/predict", json={"tags": ["web"]}).json())
    offered = items_of(http.get("/users/user-0/recommendations").json())
    assert "item-0-6" in offered
    assert not {"item-0-7", "item-0-8", "https://example.org/diary?x=1"} & set(offered)
    counts = {entry["tag"]: entry["posts"] for entry in http.get("/tags").json()["tags"]}
    # Five users have six posts each. One is undated, and one was rewritten with two merged tags.
    assert counts["python"] == 31
    assert not {"py", "python3", "Secret", "guessed", "gone"} & counts.keys()


def test_a_released_database_opens_whole_and_goes_on_working(release):
    url, secrets, answers = release
    models = history(answers.pop("/admin/models"))
    with Server(url) as server:
        http = server.client
        for path, recorded in answers.items():
            assert shaped_like(recorded, http.get(path).json()) == recorded, path
        assert history(http.get("/admin/models").json()) == models
        statuses = {label: http.get("/key", headers=bearer(key)).status_code for label, key in secrets.items()}
        assert statuses == {"admin": 200, "bound": 200, "expiring": 200, "revoked": 401}
        assert http.get("/users/user-0/posts", headers=bearer(secrets["bound"])).status_code == 403
        check_answers(http)
        written = http.post("/users/Zoë/posts", json={"item": "new", "tags": ["new"]}, headers=bearer(secrets["bound"]))
        assert written.json()["tags"] == ["new"]
        assert len(http.get("/users/Zoë/posts").json()["posts"]) == len(answers["/users/Zoë/posts"]["posts"]) + 1
    with Database(url) as db:
        assert drift(db) == []

    # The stored model is served if this release reads its format. Otherwise another is trained, unasked.
    with Server(url, auto_retrain=True) as server:
        http = server.client
        check_answers(http)
        eventually(lambda: http.post("/users/user-2/tags/predict", json={}).json()["model"], 900)
        assert history(http.get("/admin/models").json()).items() >= models.items()
        check_answers(http)
