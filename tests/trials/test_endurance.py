"""Mixed load with retrains and merges, and then SIGTERM with requests in flight."""

import http.client
import json
import statistics
import time
from contextlib import ExitStack, closing

import httpx
import psutil

from tests.api.support import bearer, log_lines
from tests.support.servers import ADMIN_KEY, Server
from tests.support.stored import query
from tests.support.waiting import eventually
from tests.trials.load import Reader, Writer, outcomes, running
from tests.trials.support import LONG, TAGS, ok, on_both_when_long, populate, retrain

SECONDS = 600 if LONG else 0
REST_SECONDS = 15 if LONG else 0
MOST_GROWTH = 1.1
IN_FLIGHT = 5


@on_both_when_long("sqlite")
def test_mixed_load_gives_no_error_and_flat_memory_and_sigterm_lets_requests_finish(database_url, db):
    with Server(database_url) as server:
        populate(server.client)
        process, memory = psutil.Process(server.process.pid), []
        writer = Writer(server, "writer")
        actors = writer, Reader(server, "reader-1"), Reader(server, "reader-2")
        deadline = time.monotonic() + SECONDS
        with running(*actors):
            while len(memory) < 2 or time.monotonic() < deadline:
                merge = ok(server.client.post("/admin/tags/merge", json={"tags": TAGS[:2], "into": TAGS[2]}))
                retrain(server.client)
                assert server.client.delete(f"/admin/tags/merges/{merge['id']}").is_success
                time.sleep(REST_SECONDS)
                memory.append(process.memory_info().rss / 2**20)
        assert outcomes(*actors).keys() == {200}
        writer.check(server.client)
        third = max(1, len(memory) // 3)
        early, late = statistics.median(memory[:third]), statistics.median(memory[-third:])
        print(f"\n{outcomes(*actors)[200]} requests, {len(memory)} retrains, {early:.0f} MiB then {late:.0f} MiB")
        assert late < MOST_GROWTH * early

        with ExitStack() as stack:
            begun = [begin_write(stack, server, f"late-{n}") for n in range(IN_FLIGHT)]
            server.process.terminate()
            eventually(lambda: refuses_connections(server))
            for connection, body in begun:
                connection.send(body)
                assert connection.getresponse().status == 200
        assert server.process.wait(60) == 0
        assert query(db, "SELECT count(*) FROM items WHERE name LIKE 'late-%'") == [(IN_FLIGHT,)]
        assert [line for line in log_lines(server) if line["level"].lower() != "info"] == []


def begin_write(stack, server, item):
    """A request whose handler is waiting for the body, and that body."""
    body = json.dumps({"item": item, "tags": ["late"]}).encode()
    connection = stack.enter_context(closing(http.client.HTTPConnection(server.url.removeprefix("http://"))))
    headers = bearer(ADMIN_KEY) | {"Content-Length": len(body), "Expect": "100-continue"}
    connection.request("POST", "/users/late/posts", headers=headers)
    assert connection.sock.recv(1024).startswith(b"HTTP/1.1 100")
    return connection, body


def refuses_connections(server):
    try:
        server.client.get("/health/live")
    except httpx.TransportError:
        return True
    return False
