"""A real PostgreSQL server on loopback, from the programs that are installed on this machine."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.support.waiting import eventually

USUAL_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def find_programs():
    """The folder of `initdb`: on PATH, or else the newest where Debian, Red Hat, Homebrew or Postgres.app put it."""
    usual = sorted((path for pattern in USUAL_FOLDERS for path in Path("/").glob(pattern)), reverse=True)
    if initdb := shutil.which("initdb") or shutil.which("initdb", path=os.pathsep.join(map(str, usual))):
        return Path(initdb).resolve().parent
    missing = "PostgreSQL is not installed. Install it (apt install postgresql), or put its initdb on PATH."
    if "PYTEST_CURRENT_TEST" in os.environ and not os.environ.get("CI"):
        import pytest

        pytest.skip(missing)
    raise RuntimeError(missing)


class Postgres:
    def __init__(self, durable=False):
        self.durable = durable
        self.password = secrets.token_hex(12)
        self.port = free_port()
        self.process = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="tagwise-postgres-"))
        try:
            self._install()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def _install(self):
        self.bin = find_programs()
        self.account = {}
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            self.account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self.folder, *self.folder.rglob("*")):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        options = ["-U", "tagwise", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-locale", "--no-sync"]
        command = [self.bin / "initdb", "-D", "data", *options]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self.account)

    def start(self):
        options = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": self.folder}
        if not self.durable:
            options["fsync"] = "off"
        command = [self.bin / "postgres", "-D", "data", *(f"--{name}={value}" for name, value in options.items())]
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **self.account)
        eventually(self._answers)

    def stop(self):
        """Shut down at once, as in a crash: connections break, and the next start replays the log."""
        if self.process:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()
            self.process = None

    def restart(self):
        self.stop()
        self.start()

    def url(self, name="postgres"):
        return f"postgresql://tagwise:{self.password}@127.0.0.1:{self.port}/{name}"

    def execute(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)

    def create(self, name, template="template0"):
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def drop(self, name):
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True
