"""What a container does to the service: a read-only install, a strange uid, a CPU quota and a proxy."""

import builtins
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tagwise.core.numeric import code_cache, shards
from tagwise.storage.database import Database
from tests.support.servers import COMMAND, Server, environment
from tests.support.stored import save_community
from tests.trials.support import ok

CHECKOUT = Path(__file__).parents[2]
# The files stay ours, but the process has a uid with no account, and loses root's right to ignore their modes.
STRANGER = ["unshare", "--user", "--map-user=54321", "--map-group=54321"]


@pytest.fixture
def read_only_install(tmp_path):
    """A copy of the package with the machine code that has been compiled so far, as an image has it."""
    package = tmp_path / "install" / "tagwise"
    shutil.copytree(CHECKOUT / "app" / "tagwise", package, ignore=shutil.ignore_patterns("*.nbc"))
    shutil.copytree(CHECKOUT / "migrations", package / "migrations")
    cache = package / "core" / "numeric" / "__pycache__"
    cache.mkdir(exist_ok=True)
    compiled = {file.name: file for folder in code_cache._folders() for file in folder.glob("*.nbc")}
    for name, file in compiled.items():
        # One small kernel is left out, so that it has to be compiled and cannot be kept.
        if not name.startswith("_gather-"):
            (cache / name).symlink_to(file)
    folders = [package.parent, *(path for path in package.parent.rglob("*") if path.is_dir())]
    for folder in folders:
        folder.chmod(0o555)
    yield package.parent
    for folder in folders:
        folder.chmod(0o755)


def test_train_and_serve_run_from_a_read_only_install_with_no_home(sqlite_url, read_only_install):
    can_change_uid = shutil.which("unshare") and not subprocess.run([*STRANGER, "true"]).returncode
    if os.geteuid() == 0 and not can_change_uid:
        pytest.skip("root can write anywhere, and user namespaces are not allowed here")
    prefix = STRANGER if can_change_uid else []
    unset = ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "USER", "LOGNAME", "HOME")
    variables = {name: value for name, value in environment(sqlite_url).items() if name not in unset}
    variables |= {"PYTHONPATH": str(read_only_install), "HOME": str(read_only_install)}

    def run(*command):
        return subprocess.run([*prefix, *command], env=variables, cwd=read_only_install, capture_output=True, text=True)

    assert run("touch", "file").returncode
    assert run(sys.executable, "-Pc", "import tagwise; print(tagwise.__file__)").stdout.startswith(
        str(read_only_install)
    )
    with Database(sqlite_url) as db:
        save_community(db)
    trained = run(COMMAND, "train")
    assert "Model 1 is active" in trained.stdout, trained.stderr
    server = Server(sqlite_url, "--no-worker")
    server.command, server.environment = [*prefix, *server.command], variables
    with server:
        answer = ok(server.client.post("/users/user-0/tags/predict", json={"tags": ["python"]}))
    assert answer["tags"] and answer["model"] == 1


def test_the_images_health_check_ignores_a_proxy(sqlite_url):
    command = json.loads(re.search(r"HEALTHCHECK.*\n *CMD (.*)", (CHECKOUT / "Dockerfile").read_text())[1])
    with socket.socket() as refusing, Server(sqlite_url, "--no-worker") as server:
        refusing.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        variables = {"HTTP_PROXY": proxy, "http_proxy": proxy}
        script = command[2].replace("127.0.0.1:8000", server.url.removeprefix("http://"))
        assert script != command[2]

        def healthy(script):
            return not subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True).returncode

        assert healthy(script)
        assert not healthy(script.replace("/health/ready", "/key"))


@pytest.mark.parametrize(("quota", "cores"), [("100000 100000", 1), ("250000 100000", 3), ("max 100000", 64)])
def test_training_uses_no_more_threads_than_the_cpu_quota(monkeypatch, quota, cores):
    limit, real_open, exists = "/sys/fs/cgroup/cpu.max", open, os.path.exists
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os.path, "exists", lambda path: path == limit or exists(path))
    monkeypatch.setattr(
        builtins, "open", lambda path, *a, **k: io.StringIO(quota) if path == limit else real_open(path, *a, **k)
    )
    assert shards.usable_cores() == cores
