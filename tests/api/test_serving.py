"""`tagwise serve` as a process: starting, sharing a database, swapping models and stopping."""

import http.client
import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.api.support import HEAVY, ORIGIN, bearer, connect, metric, problem, tags_of
from tests.support.postgres import Postgres
from tests.support.servers import ADMIN_KEY, Server, tagwise
from tests.support.waiting import eventually

AT = 1_800_000_000
ANEW = {"Connection": "close"}


def test_a_retrain_and_a_rollback_swap_the_model_under_load(api, server, user):
    old = api.status()["model"]["id"]
    done, seen = threading.Event(), []

    def ask(client):
        seen.append(client.predict(HEAVY, tags=["python"])["model"])
        client.recommend(HEAVY)

    def write(client):
        client.write_post(user, f"{user}/{len(seen) % 5}", [f"t{len(seen) % 7}"], private=True)

    def load(work):
        with connect(server) as client:
            while not done.wait(0.01):
                work(client)

    with ThreadPoolExecutor() as pool:
        loads = [pool.submit(load, work) for work in (ask, write)]
        try:
            eventually(lambda: seen)
            job = api.wait_for_job(api.retrain()["id"])
            assert job["state"] == "succeeded", job
            new = job["result"]["model"]
            assert api.predict(HEAVY)["model"] == new != old
            eventually(lambda: seen[-1] == new or loads[0].done())
            assert api.roll_back()["id"] == api.predict(HEAVY)["model"] == old
            eventually(lambda: seen[-1] == old or loads[0].done())
        finally:
            done.set()
    for finished in loads:
        finished.result()
    assert set(seen) == {old, new}


def test_a_replica_of_two_processes_agrees_and_adds_up_its_metrics(api, server, user):
    def answers(client):
        asked = [client.post(f"/users/{name}/tags/predict", json={"at": AT}, headers=ANEW) for name in (user, HEAVY)]
        return [response.json() for response in (*asked, client.get(f"/users/{user}/recommendations", headers=ANEW))]

    def predict_on_each_process():
        """A request id starts with its process's own prefix."""
        by_process, count = {}, 0
        while len(by_process) < 2:
            with ThreadPoolExecutor(4) as pool:
                for response in pool.map(lambda _: replica.client.post(path, json=body, headers=ANEW), range(4)):
                    by_process[response.headers["x-request-id"].split("-")[0]] = response.json()
            count += 4
            assert count < 20_000
        return list(by_process.values()), count

    path, body = f"/users/{user}/tags/predict", {"item": "new", "at": AT}
    with Server(server.database_url, "--workers", 2, "--no-worker") as replica, connect(replica) as second:
        (one, other), count = predict_on_each_process()
        assert one == other
        eventually(lambda: metric(replica, "tagwise_answers_total", kind="tags") == count)
        second.write_post(user, "new", tags_of(one)[:1])
        eventually(lambda: metric(replica, "tagwise_suggested_tags_total", outcome="used") == 2)

        api.write_post(user, "first", ["from-the-first"])
        second.write_post(user, "second", ["from-the-second"])
        api.delete_post(user, "new")
        key = api.create_key("read")
        eventually(lambda: answers(replica.client) == answers(server.client))
        assert {"from-the-first", "from-the-second"} <= set(tags_of(api.predict(user, own_only=True)))
        eventually(lambda: replica.client.get("/key", headers=bearer(key["key"])).status_code == 200)
        api.revoke_key(key["id"])
        eventually(lambda: replica.client.get("/key", headers=bearer(key["key"])).status_code == 401)

        children = psutil.Process(replica.process.pid).children(recursive=True)
        # Either way of ending leaves no process behind. Each database's run tries one.
        if server.database_url.startswith("sqlite"):
            assert replica.stop() == 0
        else:
            replica.kill()
        eventually(lambda: not any(c.is_running() and c.status() != psutil.STATUS_ZOMBIE for c in children))


def test_a_first_run_prints_one_key_and_sigterm_lets_a_request_finish(databases):
    with databases.fresh("sqlite", migrated=False) as url, Server(url, admin_key=None) as server:
        key = re.search(r"not shown again\.\s+(\S+)", server.output())[1]
        empty = server.client.post("/users/a/tags/predict", headers={"Origin": ORIGIN, **bearer(key)})
        assert empty.json() == {"tags": [], "granularity": "canonical", "model": None}
        assert "access-control-allow-origin" not in empty.headers
        problem(server.client.post("/admin/models/rollback", headers=bearer(key)), 409)

        body = json.dumps({"item": "i", "tags": ["in flight"]}).encode()
        connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
        connection.request("POST", "/users/a/posts", body[:5], {"Content-Length": str(len(body)), **bearer(key)})
        server.client.get("/health/live", headers=ANEW)
        server.process.terminate()
        eventually(lambda: not server.is_ready())
        connection.send(body[5:])
        assert connection.getresponse().status == 200
        connection.close()
        assert server.process.wait(60) == 0

        server.start()
        with connect(server, key) as api:
            assert tags_of(api.predict("a")) == ["in flight"]
        assert server.output().count("not shown again") == 1


def test_without_its_database_a_server_refuses_writes_then_answers_and_recovers():
    with Postgres() as postgres, Server(postgres.create("outage"), "--no-worker", stale_seconds=3) as server:
        http, post = server.client, {"item": "i", "tags": ["kept"]}
        http.post("/users/a/posts", json=post).raise_for_status()
        postgres.stop()
        eventually(lambda: not http.get("/health/ready").json().get("writable"))
        assert problem(http.post("/users/a/posts", json=post), 503)
        eventually(lambda: http.get("/health/ready").status_code == 503)
        problem(http.post("/users/a/tags/predict"), 503)
        assert http.get("/health/live").status_code == 200
        eventually(lambda: metric(server, "tagwise_follower_lag_seconds") > 3)
        postgres.start()
        eventually(server.is_ready)
        assert tags_of(http.post("/users/a/tags/predict").json()) == ["kept"]
        assert ADMIN_KEY not in server.output()


def test_a_busy_port_and_a_bad_setting_are_one_line_each(sqlite_url):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        taken = tagwise(sqlite_url, "serve", "--port", port)
        misset = tagwise(sqlite_url, "serve", "--port", port, cors_origins="https://example.org/")
    assert (taken.returncode, taken.stderr) == (
        1,
        f"Error: cannot listen on 127.0.0.1:{port}: Address already in use\n",
    )
    assert misset.returncode == 1 and re.fullmatch("Error: TAGWISE_CORS_ORIGINS: .*\n", misset.stderr)
