"""Connections to SQLite. The default site is the file in the URL, and every other site is a file in a folder by it."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from tagwise.errors import Invalid, Unavailable

_SETTING = "TAGWISE_DATABASE_URL"
_BUSY_SECONDS = 10
# The driver begins no transaction of its own: it would leave reads and schema changes out of them.
_DRIVER: dict[str, Any] = {"isolation_level": None, "timeout": _BUSY_SECONDS, "check_same_thread": False}

_opening: ContextVar[Path] = ContextVar("opening")


class Files:
    directory = "directory"
    """The directory of sites has a file of its own, so that no site's write lock covers it."""

    def __init__(self, address: str, **options: Any) -> None:
        url = _parse(address)
        self.engine = sa.create_engine(url, connect_args=_DRIVER, **options)
        self._folder = Path(f"{url.database}-sites").absolute()
        # One engine for all the other files, since an engine holds the compiled statements.
        self._others = sa.create_engine("sqlite://", creator=_open, poolclass=sa.NullPool, hide_parameters=True)
        for engine in self.engine, self._others:
            sa.event.listen(engine, "connect", _prepare)
        self._idle: list[tuple[str, sa.Connection]] = []
        self._most_idle: int = options["pool_size"]
        self._lock = threading.Lock()

    def connect(self, store: str | None) -> AbstractContextManager[sa.Connection]:
        return self._borrow(store) if store else self.engine.connect()

    def exists(self, store: str | None) -> bool:
        return store is None or self._path(store).exists()

    def create(self, store: str | None) -> None:
        if store:
            with _as_outage():
                self._folder.mkdir(exist_ok=True)
                # Through SQLite: closing a file by other means would drop this process's locks on it.
                sqlite3.connect(self._path(store)).close()

    def drop(self, store: str, wait: float) -> None:
        self.close()
        with _as_outage():
            for file in self._folder.glob(f"{store}.db*"):
                file.unlink(missing_ok=True)

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for _, connection in idle:
            connection.close()
        self.engine.dispose()

    def _path(self, store: str) -> Path:
        return self._folder / f"{store}.db"

    @contextmanager
    def _borrow(self, store: str) -> Iterator[sa.Connection]:
        """The last few connections stay open, whichever files they are to."""
        with self._lock:
            at = next((at for at, (held, _) in enumerate(self._idle) if held == store), None)
            connection = None if at is None else self._idle.pop(at)[1]
        if connection is None:
            _opening.set(self._path(store))
            connection = self._others.connect()
        try:
            connection.begin()
            yield connection
            connection.rollback()
        except BaseException:
            connection.close()
            raise
        if not connection.invalidated:
            self._keep(store, connection)

    def _keep(self, store: str, connection: sa.Connection) -> None:
        with self._lock:
            self._idle.insert(0, (store, connection))
            oldest = self._idle.pop()[1] if len(self._idle) > self._most_idle else None
        if oldest:
            oldest.close()


def _open() -> sqlite3.Connection:
    """Never creates the file, or a late write would bring a deleted site back."""
    connection: sqlite3.Connection = sqlite3.connect(f"{_opening.get().as_uri()}?mode=rw", uri=True, **_DRIVER)
    return connection


def _parse(address: str) -> sa.URL:
    try:
        url = sa.make_url(address)
    except (sa.exc.ArgumentError, ValueError):
        raise Invalid("is not a database URL", _SETTING) from None
    if url.drivername != "sqlite" or url.host or url.username:
        raise Invalid("must start with sqlite:/// or postgresql://", _SETTING)
    if url.database in (None, "", ":memory:"):
        raise Invalid("must name a file, since several processes share the database", _SETTING)
    return url


def _prepare(connection: sqlite3.Connection, _: object) -> None:
    # Two processes that turn a new file to WAL at once fail at once, whatever the busy timeout.
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA journal_size_limit = 67108864")


@contextmanager
def _as_outage() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"The folder of sites cannot be changed: {error.strerror}") from None
