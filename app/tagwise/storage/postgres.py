"""Connections to PostgreSQL. All sites share one pool, and each transaction sees one site's schema alone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict

from tagwise.errors import Invalid

_SETTING = "TAGWISE_DATABASE_URL"

# Without these, libpq waits for many minutes on a host that has vanished. The URL may override them.
_LIBPQ = {
    "connect_timeout": "3",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "15000",
    "application_name": "tagwise",
    "client_encoding": "utf8",
}


class Schemas:
    directory = None
    """The directory of sites is a table beside the default site's."""

    def __init__(self, address: str, **options: Any) -> None:
        self.engine = sa.create_engine(
            "postgresql+psycopg://",
            creator=partial(_connect, _LIBPQ | _parse(address)),
            # Whatever the server's default: a writer that has waited for the lock must see what the last one wrote.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            # A server process caches the description of every table that it has touched, for as long as it lives.
            pool_recycle=600,
            **options,
        )

    @contextmanager
    def connect(self, store: str | None) -> Iterator[sa.Connection]:
        with self.engine.connect() as connection:
            if store:
                sa.event.listen(connection, "begin", partial(_enter_schema, store))
                connection.begin()
            yield connection

    def exists(self, store: str | None) -> bool:
        """Whether there is anything to connect to. A missing schema shows when its tables are named."""
        return True

    def create(self, store: str | None) -> None:
        if store:
            with self.engine.begin() as connection:
                connection.execute(sa.schema.CreateSchema(store))

    def drop(self, store: str, wait: float) -> None:
        with self.engine.begin() as connection:
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = {int(wait * 1000)}")
            connection.execute(sa.schema.DropSchema(store, cascade=True, if_exists=True))

    def close(self) -> None:
        self.engine.dispose()


def _enter_schema(store: str, connection: sa.Connection) -> None:
    """For one transaction, so that it holds behind a pooler and never reaches the connection's next user."""
    connection.connection.cursor().execute(f'SET LOCAL search_path = "{store}"')


def _connect(parameters: dict[str, Any]) -> psycopg.Connection[Any]:
    try:
        # Prepared statements do not survive a pooler that hands out a connection for each transaction.
        return psycopg.connect(prepare_threshold=None, **parameters)
    except psycopg.ProgrammingError as error:
        raise Invalid(str(error), _SETTING) from None


def _parse(address: str) -> dict[str, Any]:
    """libpq reads the URL. Its messages may quote a password, so they are not passed on."""
    rest = address.partition("://")[2]
    if re.match(r"[^?]*[@/][^?]*@", rest):
        # The rest of the password would be taken for the host or the database, and be quoted in errors.
        raise Invalid("an @ in the password must be written as %40, and a / as %2F", _SETTING)
    try:
        return conninfo_to_dict(f"postgresql://{rest}")
    except (psycopg.ProgrammingError, UnicodeError) as error:
        if unknown := re.search(r'invalid URI query parameter: "(\w+)"', str(error)):
            raise Invalid(f"libpq has no option {unknown[1]}. Remove it from the URL.", _SETTING) from None
        raise Invalid("is not a URL that libpq reads. Percent-encode special characters.", _SETTING) from None
