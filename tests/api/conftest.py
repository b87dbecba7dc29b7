"""One real, trained server for each kind of database. Tests share it, and keep apart by using users of their own."""

import itertools
from contextlib import ExitStack
from functools import cache

import pytest

from tagwise.client import Client
from tagwise.sample.bookmarks import generate_sample
from tests.api.support import ORIGIN, connect, sample_posts
from tests.support.databases import KINDS
from tests.support.servers import Server

numbers = itertools.count()


@pytest.fixture(scope="package")
def sample():
    return generate_sample(users=40, seed=0)


@pytest.fixture(scope="package")
def servers(databases, sample):
    with ExitStack() as stack:

        @cache
        def start(kind):
            url = stack.enter_context(databases.fresh(kind))
            server = stack.enter_context(Server(url, cors_origins=f"https://other.example, {ORIGIN}"))
            server.database_url = url
            posts = sample_posts(sample)
            with connect(server) as client:
                client.write_items({"item": item, "title": title} for item, title in sample.catalogue.items())
                for at in range(0, len(posts), 1000):
                    client.write_posts_of_users(posts[at : at + 1000])
                job = client.wait_for_job(client.retrain()["id"])
            assert job["state"] == "succeeded", job
            return server

        yield start


@pytest.fixture(params=KINDS)
def server(request, servers):
    return servers(request.param)


@pytest.fixture
def any_server(servers):
    """For what never reaches the database."""
    return servers("sqlite")


@pytest.fixture
def http(server):
    return server.client


@pytest.fixture
def api(server) -> Client:
    with connect(server) as client:
        yield client


@pytest.fixture
def user():
    return f"tester-{next(numbers)}"
