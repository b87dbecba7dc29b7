"""What input at and past the limits costs a real server. `tests/api` checks the wording of each refusal."""

import re
import sys
from pathlib import Path

import orjson
import psutil
import pytest

from tagwise import limits
from tests.support.servers import Server
from tests.trials.support import LONG, ok, populate

MOST_MEBIBYTES = 400
PREDICT, POSTS = "/users/u/tags/predict", "/users/u/posts"


def names(count, prefix="t"):
    return [f"{prefix}{n}" for n in range(count)]


def posts(count, prefix="i"):
    return {"posts": [{"item": item, "tags": ["a", item]} for item in names(count, prefix)]}


def too_much():
    yield "POST", PREDICT, b" " * (limits.MAX_BODY_BYTES + 1)
    yield "PUT", POSTS, b"[" * limits.MAX_JSON_VALUES
    yield "PUT", POSTS, b'{"posts":[' + b"{}," * (limits.MAX_REPLACE_BYTES // 3 - 10) + b"{}]}"
    yield "PUT", POSTS, b'{"posts":[' + b"{}," * (limits.MAX_JSON_VALUES // 2 - 10) + b"{}]}"
    yield "PUT", POSTS, posts(limits.MAX_REPLACE + 1)
    yield "POST", f"{POSTS}/batch", posts(limits.MAX_BATCH + 1)
    yield "POST", f"{PREDICT}/batch", {"requests": [{}] * 1_000_000}
    yield "POST", POSTS, {"item": "i", "tags": names(200_000)}
    yield "POST", POSTS, {"item": "i" * 2_000_000}
    yield "POST", PREDICT, {"n": 10**18}
    yield "POST", PREDICT, {"deny": [0] * 1_000_000}
    yield "POST", PREDICT, dict.fromkeys(names(150_000), 0)


@pytest.mark.skipif(sys.platform != "linux", reason="reads a process's peak memory from /proc")
def test_input_past_the_limits_is_refused_in_bounded_memory(sqlite_url):
    def peak():
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1024

    with Server(sqlite_url) as server:
        before = peak()
        for at, (method, path, body) in enumerate(too_much()):
            reply = server.client.request(method, path, content=body if isinstance(body, bytes) else orjson.dumps(body))
            assert reply.status_code in (400, 413, 422), (at, reply.text)
            assert len(reply.content) < 10_000
            assert peak() - before < MOST_MEBIBYTES, at
        print(f"\npeak memory grew by {peak() - before:.0f} MiB")
        assert ok(server.client.get("/admin/status"))["data"]["posts"] == 0


@pytest.mark.skipif(not LONG, reason="compares processor times")
def test_cost_is_near_linear_up_to_the_limits(database_url):
    requests = {
        "replace": (limits.MAX_REPLACE, 1, lambda n: ("PUT", f"/users/owner-{n}/posts", posts(n, f"r{n}-"))),
        "chosen tags": (limits.MAX_TAGS_PER_POST, 50, lambda n: ("POST", PREDICT, {"tags": names(n)})),
        "allow": (limits.MAX_FILTER_ENTRIES, 50, lambda n: ("POST", PREDICT, {"allow": names(n)})),
        "text": (limits.MAX_TEXT_LENGTH, 50, lambda n: ("POST", PREDICT, {"text": " ".join(names(n))[:n]})),
        "batch": (limits.MAX_BATCH, 3, lambda n: ("POST", f"{PREDICT}/batch", {"requests": [{}] * n})),
    }

    def cost(times, method, path, body):
        before = sum(process.cpu_times()[:2])
        for _ in range(times):
            ok(server.client.request(method, path, json=body))
        return sum(process.cpu_times()[:2]) - before

    with Server(database_url, "--no-worker") as server:
        populate(server.client)
        process = psutil.Process(server.process.pid)
        for name, (limit, times, request) in requests.items():
            tenth, whole = (cost(times, *request(n)) for n in (limit // 10, limit))
            print(f"{name}: {tenth:.2f} s at a tenth of the limit, {whole:.2f} s at the limit")
            # Quadratic work would take a hundred times as long. The clock ticks in hundredths of a second.
            assert whole < 25 * max(tenth, 0.02), name
