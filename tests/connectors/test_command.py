"""The command, as a process: on the local database, against a service, killed, and listening for webhooks."""

import json
import re
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from typer.testing import CliRunner

from tagwise.cli.main import build_app
from tagwise.client import Client
from tests.connectors.support import USER, fill, is_write, once, only, stored, untagged
from tests.support.hosts.server import HANG_UP, TOKEN
from tests.support.servers import ADMIN_KEY, COMMAND, Server, environment, tagwise
from tests.support.waiting import eventually

BREAD = {"bread", "baking"}
TWO_BEST = "--user", USER, "--min-score", "0", "--n", "2"
HOOK_TOKEN = "a-token-for-the-webhook"


@contextmanager
def running(url, log, *arguments, **settings):
    env = environment(url, host_token=TOKEN, **settings)
    with log.open("w") as output:
        process = subprocess.Popen([COMMAND, "connect", *arguments], env=env, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@only("linkding")
def test_against_a_service_with_a_bound_key(host, url):
    fill(host, 20)
    new = untagged(host)
    with Server(url, auto_retrain=True) as server, Client(server.url, ADMIN_KEY) as api:
        key = api.create_key("write", user=USER)["key"]

        def connect(*options, status=0):
            arguments = "connect", "linkding", host.url, "--service", server.url, *TWO_BEST, *options
            done = tagwise("sqlite:////no/such/folder.db", *arguments, host_token=TOKEN, key=key)
            assert done.returncode == status, done.stderr
            return done

        preview = connect()
        assert preview.stdout.startswith(f"{new.url}\t") and not host.writes() and api.models()
        assert "Would tag 1 of 1 untagged bookmark (100%)" in preview.stderr
        assert re.search(r"Expected precision: \d+%, from 10 held-out bookmarks", preview.stderr)

        del host.bookmarks[1]
        assert {tag["tag"] for tag in json.loads(connect("--write", "--json").stdout)["tags"]} == set(new.tags) == BREAD
        assert len(list(api.posts(USER))) == 52 and set(api.get_post(USER, new.url)["machine_tags"]) == BREAD
        [connector] = api.connectors()
        assert api.connectors(USER) == [connector] and connector["url"] == host.url
        assert (
            connector["last_run"].items() >= {"state": "succeeded", "mode": "write", "deleted": 1, "tagged": 1}.items()
        )

        connect("--undo")
        assert new.tags == []
        assert api.forget_connector(USER, "linkding") and not api.connectors()
        assert "has been erased" in connect(status=1).stderr and not api.connectors()
        assert connect("--anew") and api.connectors()


@only("linkding")
@pytest.mark.parametrize("applied", [True, False], ids=["after the write", "before the write"])
def test_being_killed_loses_nothing(host, url, run, db, tmp_path, applied):
    new = [untagged(host) for _ in range(3)]

    def kill(request):
        process.kill()
        process.wait()
        if applied:
            host.answer(request)
        return HANG_UP

    once(host, lambda request: is_write(request) and len(host.writes()) == 2, kill)
    with running(url, tmp_path / "log", "linkding", host.url, *TWO_BEST, "--write") as process:
        assert process.wait(600) == -9, (tmp_path / "log").read_text()
    eventually(lambda: bool(new[1].tags) == applied)
    run()
    assert all(set(saved.tags) == BREAD and stored(db)[saved.url].tags == () for saved in new)
    run("undo")
    assert not any(saved.tags for saved in new)


@only("karakeep")
def test_a_webhook_gets_a_bookmark_tagged_once_its_page_is_fetched(host, url, db, tmp_path):
    log = tmp_path / "log"
    arguments = "karakeep", host.url, *TWO_BEST, "--write", "--every", "1d", "--listen", "0"
    with running(url, log, *arguments, webhook_token=HOOK_TOKEN):
        eventually(lambda: "Read 12 bookmarks" in log.read_text(), timeout=600)
        address = "http://127.0.0.1:" + re.search(r"port (\d+)", log.read_text())[1]

        def send(event, token=HOOK_TOKEN):
            return httpx.post(address, json=event, headers={"Authorization": f"Bearer {token}"}).status_code

        new = host.add("https://bread.example/hooked", "")
        event = {"bookmarkId": f"b{new.id}", "operation": "created", "url": "https://ignored.example/"}
        assert send(event, "wrong") == 401
        assert [send(bad) for bad in ({}, [], {"bookmarkId": "../users/me"})] == [400] * 3
        host.requests.clear()
        assert send(event) == 202
        eventually(lambda: new.url in stored(db))
        host.edit(new, title="Another sourdough loaf")
        send(event | {"operation": "crawled"})
        eventually(lambda: set(stored(db)[new.url].machine_tags) == BREAD, timeout=600)
        assert set(new.tags) == new.by_ai == BREAD
        assert all(f"b{new.id}" in request.path for request in host.requests)

        del host.bookmarks[new.id]
        send({"bookmarkId": f"b{new.id}", "operation": "deleted"})
        eventually(lambda: new.url not in stored(db))
    assert TOKEN not in log.read_text() and HOOK_TOKEN not in log.read_text()


@only("linkding")
def test_a_running_connector_outlasts_a_refused_token(host, connector):
    passes = connector().follow(0.01)
    host.token = "another"
    assert "401" in next(passes).error
    host.token = TOKEN
    assert next(passes).bookmarks == 12


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("linkding links.example", "must be an address"),
        ("linkding http://me:s3cret@127.0.0.1:1", "no user name, password"),
        ("linkding http://127.0.0.1:1 --every 5", "30s, 5m"),
        ("linkding http://127.0.0.1:1 --every 5m --undo", "makes one pass"),
        ("linkding http://127.0.0.1:1 --listen 0", "has no webhook"),
        ("linkding http://127.0.0.1:1 --token-file s3cret", "cannot be read"),
        ("linkding http://127.0.0.1:1 --service http://127.0.0.1:1", "Set TAGWISE_KEY"),
        ("linkding http://127.0.0.1:1 --undo", "no connector named"),
        ("linkding http://127.0.0.1:1 --name a/b", "letters, digits"),
        ("karakeep http://127.0.0.1:1 --listen 0", "Set TAGWISE_WEBHOOK_TOKEN"),
    ],
)
@only("linkding")
def test_a_mistake_gets_a_message_before_the_host_is_asked(host, url, arguments, message):
    arguments = arguments.replace("127.0.0.1:1", host.url.removeprefix("http://")).split()
    result = CliRunner().invoke(build_app(), ["connect", *arguments, "--user", USER], env={"TAGWISE_DATABASE_URL": url})
    assert message in str(result.exception) and "s3cret" not in str(result.exception)
    assert not host.requests
