"""One database for each data set and kind, kept in the work folder from one run to the next."""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import psycopg

from benchmarks.datasets import DataSet
from benchmarks.processes import timed
from tests.support.postgres import Postgres
from tests.support.servers import COMMAND, environment


class KeptPostgres(Postgres):
    """The tests' server, with PostgreSQL's default settings, in a folder that stays."""

    def __init__(self, folder: Path):
        super().__init__(durable=True)
        self.folder = folder

    def __enter__(self):
        saved = self.folder / "server.json"
        if not saved.exists():
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(mode=0o700)
            self._install()
            saved.write_text(json.dumps([os.fspath(self.bin), self.account, self.password]))
        programs, self.account, self.password = json.loads(saved.read_text())
        self.bin = Path(programs)
        self.start()
        return self

    def __exit__(self, *_):
        try:
            self.execute("CHECKPOINT")
        finally:
            self.stop()

    def recreate(self, name: str) -> str:
        self.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        url = self.create(name)
        # Otherwise the next measurement would pay for writing out the previous one's pages.
        self.execute("CHECKPOINT")
        return url

    def version(self) -> str:
        with psycopg.connect(self.url()) as connection:
            return connection.execute("SHOW server_version").fetchone()[0]


@dataclass
class Site:
    """A data set in a database: PostgreSQL, or SQLite where `postgres` is None."""

    data: DataSet
    postgres: KeptPostgres | None

    @property
    def kind(self) -> str:
        return "postgresql" if self.postgres else "sqlite"

    @property
    def url(self) -> str:
        return self.postgres.url(self._name) if self.postgres else f"sqlite:///{self.data.folder}/tagwise.db"

    def run(self, *arguments) -> dict[str, float]:
        return timed([COMMAND, *arguments], environment(self.url))

    def load(self) -> dict[str, float]:
        """Import the data set into an empty database."""
        for path in (self._mark("imported"), self._mark("trained")):
            path.unlink(missing_ok=True)
        if self.postgres:
            self.postgres.recreate(self._name)
        else:
            for path in self.data.folder.glob("tagwise.db*"):
                path.unlink()
        self.run("migrate")
        figures = self.run("import", *self.data.files)
        self._mark("imported").touch()
        return figures

    def train(self) -> dict[str, float]:
        self.ensure_imported()
        figures = self.run("train")
        self._mark("trained").touch()
        return figures

    def train_quickly(self) -> dict[str, float]:
        """As a worker does by itself: all the tables are learned again, and the blends are kept."""
        self.ensure_trained()
        return self.run("train", "--quick")

    def ensure_imported(self) -> None:
        if not self._mark("imported").exists():
            self.load()

    def ensure_trained(self) -> None:
        if not self._mark("trained").exists():
            self.train()

    @property
    def _name(self) -> str:
        return f"data_{hashlib.sha256(self.data.name.encode()).hexdigest()[:12]}"

    def _mark(self, state: str) -> Path:
        return self.data.folder / f"{self.kind}.{state}"
