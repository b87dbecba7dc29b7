"""Real databases for every test. PostgreSQL starts when the first test asks for it."""

import os
from contextlib import ExitStack
from functools import cache

import pytest

from tagwise.settings import load_settings
from tagwise.storage.database import Database
from tests.support.databases import KINDS, Databases
from tests.support.postgres import Postgres
from tests.support.servers import ADMIN_KEY

# A developer's own settings must not point the tests at real data.
for name in [name for name in os.environ if name.startswith("TAGWISE_")]:
    del os.environ[name]
# Only the tests of meaning need the real encoder, and they name it.
os.environ["TAGWISE_ENCODER"] = "none"


@pytest.fixture(scope="session")
def databases(tmp_path_factory):
    with ExitStack() as stack:
        yield Databases(tmp_path_factory.mktemp("databases"), cache(lambda: stack.enter_context(Postgres())))


@pytest.fixture(scope="session")
def postgres(databases):
    return databases.get_postgres()


@pytest.fixture(params=KINDS)
def database_url(request, databases):
    with databases.fresh(request.param) as url:
        yield url


@pytest.fixture
def sqlite_url(databases):
    with databases.fresh("sqlite") as url:
        yield url


@pytest.fixture
def postgres_url(databases):
    with databases.fresh("postgresql") as url:
        yield url


@pytest.fixture
def settings(database_url):
    return load_settings(database_url=database_url, admin_key=ADMIN_KEY, auto_retrain=False)


@pytest.fixture
def db(database_url):
    with Database(database_url) as database:
        yield database


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"
