import json
import threading
import time

import httpx
import pytest
import sqlalchemy as sa

from tagwise.connectors import retrying
from tagwise.connectors.hosts import session
from tagwise.errors import NotFound
from tagwise.services import connectors, posts
from tagwise.storage import tombstones
from tagwise.storage.schema import metadata
from tests.connectors.support import USER, is_write, once, only, stored, untagged
from tests.support.hosts import SERVERS
from tests.support.hosts.server import HANG_UP, TOKEN
from tests.support.hosts.wallabag import SIGN_IN
from tests.support.stored import execute

BREAD = {"bread", "baking"}


def everything_in(db):
    with db.snapshot() as connection:
        return repr([connection.execute(sa.select(table)).all() for table in metadata.tables.values()])


@pytest.mark.parametrize("failure", [(429, {}), (503, b"Down"), HANG_UP])
def test_every_request_may_fail_once(host, run, failure):
    new, seen = untagged(host), set()

    def fail_once(request):
        if (key := (request.method, request.path, str(request.query))) not in seen:
            seen.add(key)
            return failure

    host.interfere = fail_once
    assert len(run().tagged) == 1 and set(new.tags) == BREAD


@only("linkding")
def test_a_timeout_is_tried_again(host, run, db, monkeypatch):
    monkeypatch.setattr(session, "TIMEOUT", httpx.Timeout(0.3))
    monkeypatch.setattr(retrying, "PAUSES", (0,) * 20)
    done = threading.Event()
    once(host, lambda _: True, lambda _: done.wait(60) and HANG_UP)
    run("preview")
    done.set()
    assert len(stored(db)) == 12


@only("linkding")
def test_retry_after_is_obeyed_or_ends_the_pass(host, run, monkeypatch):
    slept = []
    monkeypatch.setattr(retrying, "time", type("Clock", (), {"sleep": slept.append}))
    once(host, lambda _: True, lambda _: (429, {}, {"Retry-After": "7"}))
    run("preview")
    once(host, lambda _: True, lambda _: (429, {}, {"Retry-After": "3600"}))
    assert "3,600 seconds" in run("preview", fails=True).error
    assert slept == [7]


def test_a_write_whose_answer_is_lost_is_still_its_own(host, run, db):
    new = untagged(host)
    once(host, is_write, lambda request: host.answer(request) and HANG_UP)
    assert len(run().tagged) == len(host.writes()) == 1
    assert stored(db)[new.url].tags == ()
    once(host, is_write, lambda request: host.answer(request) and HANG_UP)
    run("undo")
    assert new.tags == []


@only("linkding")
def test_a_bookmark_that_always_fails_holds_up_no_other(host, run):
    bad, good = untagged(host), untagged(host)
    host.interfere = lambda request: (500, {}) if is_write(request) and f"/{bad.id}/" in request.path else None
    run(fails=True)
    assert (bad.tags, set(good.tags)) == ([], BREAD)
    host.interfere = lambda request: None
    run()
    assert set(bad.tags) == BREAD


def test_an_expired_token_is_replaced_from_its_file_in_mid_pass(host, run, monkeypatch, tmp_path):
    new, file = untagged(host), tmp_path / "token"
    file.write_text(f"\ufeff{TOKEN}\r\n")
    monkeypatch.setenv("TAGWISE_HOST_TOKEN_FILE", str(file))
    once(host, is_write, lambda _: setattr(host, "token", "renewed") or (file.write_text("renewed") and None))
    run()
    assert set(new.tags) == BREAD


@only("wallabag")
def test_wallabag_signs_in_again(host, run, monkeypatch):
    new = untagged(host)
    monkeypatch.setenv("TAGWISE_HOST_TOKEN", json.dumps(SIGN_IN))
    once(host, lambda request: "tags" in request.path, lambda _: setattr(host, "token", "renewed"))
    run()
    assert set(new.tags) == BREAD
    monkeypatch.setenv("TAGWISE_HOST_TOKEN", json.dumps(SIGN_IN | {"password": "mistyped"}))
    error = run(fails=True).error
    assert "refused to sign in" in error and "mistyped" not in error


@only("shaarli")
def test_shaarli_never_gets_its_secret_and_gets_a_new_token_when_one_has_aged(host, connector, monkeypatch):
    running, now = connector("preview"), time.time
    running.run()
    monkeypatch.setattr(time, "time", lambda: now() + 600)
    assert not running.run().error
    assert TOKEN not in repr(host.requests)


@pytest.mark.parametrize("token", ["wrong-s3cret", "two\nlines-s3cret", "äccent-s3cret", '{"password": "s3cret"'])
def test_a_bad_token_is_reported_and_not_repeated(host, run, db, monkeypatch, caplog, token):
    caplog.set_level("DEBUG")
    monkeypatch.setenv("TAGWISE_HOST_TOKEN", token)
    error = run(fails=True).error
    assert "token" in error and "s3cret" not in error + caplog.text + everything_in(db)
    assert connectors.list_connectors(db)[0]["last_run"]["error"] == error


@pytest.mark.parametrize("status", [302, 307])
@pytest.mark.parametrize("when", [lambda request: True, is_write], ids=["read", "write"])
def test_a_redirect_to_another_origin_is_not_followed(kind, host, run, status, when):
    untagged(host)
    with SERVERS[kind]() as other:
        moved = lambda request: (status, {}, {"Location": f"{other.url}{request.path}?t={TOKEN}"})  # noqa: E731
        host.interfere = lambda request: moved(request) if when(request) else None
        error = run(fails=True).error
    assert not other.requests and other.url in error and TOKEN not in error


@only("wallabag")
def test_a_password_is_not_redirected(kind, host, run, monkeypatch):
    monkeypatch.setenv("TAGWISE_HOST_TOKEN", json.dumps(SIGN_IN))
    with SERVERS[kind]() as other:
        host.interfere = lambda request: (307, {}, {"Location": other.url + request.path})
        run(fails=True)
    assert not other.requests


@only("linkding")
def test_a_next_link_to_another_origin_is_not_followed(kind, host, run, db):
    def short_pages(request):
        status, page = host.answer(request)
        return status, page | {"results": page["results"][:5], "next": f"{other.url}{request.path}?offset=5"}

    with SERVERS[kind]() as other:
        host.interfere = short_pages
        run("preview")
    assert not other.requests and len(stored(db)) == 12


@only("linkding")
def test_a_redirect_within_the_origin_is_followed(host, run):
    def moved(request):
        if request.path.startswith("/old/"):
            query = httpx.QueryParams(request.query)
            return 308, {}, {"Location": f"{request.path.removeprefix('/old')}?{query}"}

    host.interfere = moved
    untagged(host)
    assert len(run(at=f"{host.url}/old/").tagged) == 1


@only("linkding")
def test_a_run_that_takes_over_during_a_write_keeps_the_memory_whole(host, run, db):
    new = untagged(host)
    once(host, is_write, lambda _: run("preview") and None)
    assert "taken over" in run(fails=True).error
    run()
    assert set(new.tags) == BREAD and stored(db)[new.url].tags == ()


@only("linkding")
class TestOnBothDatabases:
    @pytest.fixture
    def url(self, database_url):
        return database_url

    def test_erasure_takes_the_memory_and_stops_the_connector(self, host, connector, db):
        untagged(host)
        running = connector()
        running.run()
        assert "bread.example" in everything_in(db)
        posts.erase_user(db, USER)
        with pytest.raises(NotFound):
            running.run()
        for _ in range(2):
            execute(db, f"UPDATE tombstones SET created_at = created_at - {tombstones.KEPT_SECONDS * 2 // 3}")
            with db.transaction() as connection:
                tombstones.delete(connection, tombstones.expired(connection))
            with pytest.raises(NotFound, match="--anew"):
                next(connector().follow(60))
        assert "bread.example" not in everything_in(db) and not connectors.list_connectors(db)
        assert len(connector("preview").run(anew=True).mirrored) == len(stored(db)) == len(host.bookmarks)
        assert not connector("preview").run().error

    def test_a_shared_address_is_the_first_connectors_until_it_lets_go(self, kind, host, run, db):
        secret = host.add("https://both.example/", "Secret", ["hush"])
        with SERVERS[kind]() as other:
            other.add("https://other.example/", "Other", ["other"])
            run("preview")
            for stays in False, True:
                shared = other.add(secret.url, "Shared", private=False)
                assert run("preview", at=other.url, name="other").taken == 1
                if not stays:
                    del other.bookmarks[shared.id]
                    assert run("preview", at=other.url, name="other").deleted == 0
                post = stored(db)[secret.url]
                assert (post.title, post.tags, post.private) == ("Secret", ("hush",), True)
            del host.bookmarks[secret.id]
            run("preview")
            run("preview", at=other.url, name="other")
            post = stored(db)[secret.url]
            assert (post.title, post.tags, post.private) == ("Shared", (), False)

    def test_two_first_passes_at_once_do_not_both_mirror_an_address(self, host, run, db):
        once(host, lambda _: True, lambda _: run("preview", name="other") and None)
        assert "same address" in run("preview", fails=True).error
        assert run("preview").taken == len(stored(db)) == len(host.bookmarks)
