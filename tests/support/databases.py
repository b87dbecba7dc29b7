"""Empty databases of either kind, copied from one that the migrations built."""

import itertools
import shutil
from contextlib import contextmanager
from functools import cached_property

from tagwise.storage.database import Database
from tagwise.storage.migrating import migrate

KINDS = ("sqlite", "postgresql")


class Databases:
    def __init__(self, folder, get_postgres):
        self.folder = folder
        self.get_postgres = get_postgres
        self.names = (f"test_{number}" for number in itertools.count())

    @contextmanager
    def fresh(self, kind, migrated=True):
        name = next(self.names)
        if kind == "sqlite":
            path = self.folder / f"{name}.db"
            if migrated:
                shutil.copy(self._sqlite_template, path)
            yield f"sqlite:///{path}"
            shutil.rmtree(f"{path}-sites", ignore_errors=True)
            for file in self.folder.glob(f"{name}.db*"):
                file.unlink(missing_ok=True)
        else:
            yield self.get_postgres().create(name, self._postgres_template if migrated else "template0")
            self.get_postgres().drop(name)

    @cached_property
    def _sqlite_template(self):
        path = self.folder / "migrated.db"
        with Database(f"sqlite:///{path}") as db:
            migrate(db)
        return path

    @cached_property
    def _postgres_template(self):
        with Database(self.get_postgres().create("migrated")) as db:
            migrate(db)
        return "migrated"
