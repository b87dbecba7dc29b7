"""One site's connections and transactions, and the one place where a driver's failure becomes `Unavailable`."""

import copy
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

import sqlalchemy as sa

from tagwise.errors import NotPermitted, Unavailable
from tagwise.sites import DEFAULT_SITE
from tagwise.storage import dialects
from tagwise.storage.sqlite import Files

if TYPE_CHECKING:
    from tagwise.storage.postgres import Schemas

WAIT = 10.0
"""Seconds that a request waits for the write lock."""
PATIENT_WAIT = 3600.0
"""Seconds that a migration, an import or a job waits for it."""

# What psycopg does not count as operational: a read-only server, a transaction that the server timed out, and
# internal errors, which is how PostgreSQL reports damaged pages and a file that has reached its size limit.
_OUTAGE_STATES = ("25006", "25P03", "25P04", "XX")
# A missing right, and a search path with no schema that the account may use.
_REFUSED_STATES = ("42501", "3F000")
_NO_SUCH_TABLE = "42P01"


class Database:
    """The default site's. `of` gives another site's, on the same pool of connections.

    A site's **store** is the schema or file that holds its tables. The default site's has no name.
    """

    def __init__(self, url: str, connections: int = 15) -> None:
        self.site = DEFAULT_SITE
        self.store: str | None = None
        self.stores = _open_stores(url, connections)
        self.engine = self.stores.engine

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.stores.close()

    def of(self, site: str, store: str | None) -> Self:
        other = copy.copy(self)
        other.site, other.store = site, store
        return other

    @property
    def default(self) -> Self:
        return self.of(DEFAULT_SITE, None)

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        """A bare connection. What has not been committed when the block ends is rolled back."""
        with self.explained(), self.stores.connect(self.store) as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """Reads that all see the same moment, and block no writer."""
        with self.connect() as connection:
            dialects.begin_snapshot(connection)
            yield connection

    @contextmanager
    def transaction(self, wait: float = WAIT) -> Iterator[sa.Connection]:
        """A write that followers need not hear of. For the others, see `revisions.writing`."""
        with self.connect() as connection:
            dialects.begin_write(connection, wait)
            yield connection
            connection.commit()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the failures that are no fault of the code into one line."""
        try:
            yield
        except Exception as error:
            cause = getattr(error, "orig", None) or error
            state = getattr(cause, "sqlstate", None) or ""
            reason = " ".join(str(cause).split("\n")[0].split())
            if state in _REFUSED_STATES:
                raise NotPermitted(
                    f"The database's account lacks a right: {reason}. The operations guide lists those it needs."
                ) from None
            if self.store and state == _NO_SUCH_TABLE:
                raise Unavailable(f"The site {self.site} may have been deleted: {reason}") from None
            if state.startswith(_OUTAGE_STATES) or self._is_outage(error, cause):
                raise Unavailable(f"The database is unavailable: {reason}") from None
            raise

    def _is_outage(self, error: Exception, cause: BaseException) -> bool:
        """Whether the database is down, locked, full, read-only or damaged, rather than misused."""
        if isinstance(error, sa.exc.TimeoutError) or getattr(error, "connection_invalidated", False):
            return True
        damaged = type(cause) is sqlite3.DatabaseError
        return damaged or isinstance(cause, self.engine.dialect.loaded_dbapi.OperationalError)


def _open_stores(url: str, connections: int) -> "Files | Schemas":
    kept = min(5, connections)
    options = {"hide_parameters": True, "pool_size": kept, "max_overflow": connections - kept, "pool_timeout": 5}
    if not url.startswith(("postgres://", "postgresql://", "postgresql+psycopg://")):
        return Files(url, **options)
    # The driver is slow to import.
    from tagwise.storage.postgres import Schemas

    return Schemas(url, **options)
