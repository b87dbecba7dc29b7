"""Connections and transactions, and the one place where a driver's failure becomes `Unavailable`."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import sqlalchemy as sa

from tagwise.errors import Unavailable
from tagwise.storage import dialects

WAIT = 10.0
"""Seconds that a request waits for the write lock."""
PATIENT_WAIT = 3600.0
"""Seconds that a migration, an import or a job waits for it."""

# What psycopg does not count as operational: a read-only server, a transaction that the server timed out, and
# internal errors, which is how PostgreSQL reports damaged pages and a file that has reached its size limit.
_OUTAGE_STATES = ("25006", "25P03", "25P04", "XX")


class Database:
    def __init__(self, url: str) -> None:
        self.engine = dialects.create_engine(url)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        """A bare connection. What has not been committed when the block ends is rolled back."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except Exception as error:
            cause = getattr(error, "orig", None) or error
            if not self._is_outage(error, cause):
                raise
            reason = " ".join(str(cause).split("\n")[0].split())
            raise Unavailable(f"The database is unavailable: {reason}") from None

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

    def _is_outage(self, error: Exception, cause: BaseException) -> bool:
        """Whether the database is down, locked, full, read-only or damaged, rather than misused."""
        if isinstance(error, sa.exc.TimeoutError) or getattr(error, "connection_invalidated", False):
            return True
        driver = self.engine.dialect.loaded_dbapi
        refused = (getattr(cause, "sqlstate", None) or "").startswith(_OUTAGE_STATES)
        damaged = type(cause) is sqlite3.DatabaseError
        return refused or damaged or isinstance(cause, driver.OperationalError)
