import ssl
from contextlib import ExitStack, closing

import httpx
import pytest

from tagwise.connectors import retrying
from tagwise.connectors.connector import Connector, open_host
from tagwise.connectors.local import LocalStore
from tagwise.connectors.secret import Secret
from tagwise.connectors.store import Wishes
from tagwise.settings import load_settings
from tagwise.storage.database import Database
from tests.connectors.support import USER, fill
from tests.support.hosts import SERVERS
from tests.support.hosts.server import TOKEN


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(retrying, "PAUSES", (0, 0))
    monkeypatch.setenv("TAGWISE_HOST_TOKEN", TOKEN)
    monkeypatch.setenv("NO_PROXY", "*")
    # Loading the certificate store takes longer than most tests, and these speak plain HTTP.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    monkeypatch.setattr(httpx._transports.default, "create_ssl_context", lambda **_: context)


@pytest.fixture(params=SERVERS)
def kind(request):
    return request.param


@pytest.fixture
def host(kind):
    with SERVERS[kind]() as server:
        fill(server)
        yield server


@pytest.fixture
def url(sqlite_url):
    return sqlite_url


@pytest.fixture
def db(url):
    with Database(url) as database:
        yield database


@pytest.fixture
def connector(kind, host, url):
    """Makes a connector as a new process would. It adds the two best tags, so that no test depends on scores."""
    with ExitStack() as stack:

        def make(mode="write", at=None, name=kind, trains=False, **wishes):
            settings = load_settings(database_url=url, auto_retrain=trains)
            store = stack.enter_context(closing(LocalStore(settings, USER, name, lambda *_: None)))
            source = open_host(kind, at or host.url, Secret("TAGWISE_HOST_TOKEN"))
            stack.callback(source.session.close)
            return Connector(kind, source, store, mode, Wishes(**{"min_score": 0, "n": 2} | wishes), lambda *_: None)

        yield make


@pytest.fixture
def run(connector):
    def run(*arguments, fails=False, **options):
        outcome = connector(*arguments, **options).run()
        assert bool(outcome.error) == fails, outcome.error
        return outcome

    return run
