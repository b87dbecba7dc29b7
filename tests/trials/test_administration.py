"""What an operator does through one server reaches every process of every other, on PostgreSQL."""

from contextlib import ExitStack

import psutil
import pytest

from tests.api.support import bearer
from tests.support.servers import Server
from tests.support.waiting import eventually
from tests.trials.support import TAGS, USERS, client_of, ok, populate, retrain

PROCESSES = 2


def connection_to_each_process(server, stack):
    """A kept-alive connection stays with the process that accepted it."""
    found = {}

    def connect():
        http = stack.enter_context(client_of(server))
        port = http.get("/health/ready").extensions["network_stream"].get_extra_info("client_addr")[1]
        for child in psutil.Process(server.process.pid).children(recursive=True):
            if any(it.raddr and it.raddr.port == port for it in child.net_connections("tcp")):
                found.setdefault(child.pid, http)
        return len(found) == PROCESSES

    eventually(connect, timeout=120)
    return list(found.values())


@pytest.fixture(scope="module")
def servers(databases):
    with databases.fresh("postgresql") as url, Server(url) as first:
        populate(first.client)
        with Server(url, "--no-worker", "--workers", PROCESSES) as second:
            yield first, second


@pytest.fixture
def processes(servers):
    with ExitStack() as stack:
        yield lambda: [servers[0].client, *connection_to_each_process(servers[1], stack)]


def everywhere(clients, holds):
    eventually(lambda: all(holds(http) for http in clients))


def test_a_revoked_key_is_refused_by_every_process(processes):
    clients = processes()
    for maker, revoker in zip(clients, clients[1:] + clients[:1], strict=True):
        key = ok(maker.post("/admin/keys", json={"scope": "write", "user": USERS[0]}))

        def status(http, key=key):
            return http.post(f"/users/{USERS[0]}/tags/predict", headers=bearer(key["key"])).status_code

        everywhere(clients, lambda http: status(http) == 200)
        revoker.delete(f"/admin/keys/{key['id']}").raise_for_status()
        assert status(revoker) == 401
        everywhere(clients, lambda http: status(http) == 401)


def test_a_merge_and_its_undoing_reach_every_process(processes):
    def uses(http):
        return {it["tag"].lower(): it["posts"] for it in ok(http.get("/tags", params={"n": 1000}))["tags"]}

    clients = processes()
    before = uses(clients[0])
    tag = next(tag for tag in TAGS if tag in before)
    merge = ok(clients[1].post("/admin/tags/merge", json={"tags": [tag], "into": "renamed"}))
    merged = {"renamed" if name == tag else name: posts for name, posts in before.items()}
    assert uses(clients[1]) == merged
    everywhere(clients, lambda http: uses(http) == merged)
    clients[2].delete(f"/admin/tags/merges/{merge['id']}").raise_for_status()
    everywhere(clients, lambda http: uses(http) == before)


def test_a_rollback_reaches_every_process(servers, processes):
    def serving(http):
        return ok(http.post(f"/users/{USERS[0]}/tags/predict"))["model"]

    old, new = retrain(servers[0].client), retrain(servers[0].client)
    clients = processes()
    everywhere(clients, lambda http: serving(http) == new)
    ok(clients[2].post("/admin/models/rollback"))
    assert serving(clients[2]) == old
    everywhere(clients, lambda http: serving(http) == old)
