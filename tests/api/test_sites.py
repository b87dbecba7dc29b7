"""Sites over HTTP. They share the package's server, whose default site is full of other posts."""

import pytest

from tagwise.client import ApiError
from tagwise.storage import directory
from tagwise.storage.database import Database
from tests.api.support import bearer, connect, problem, tags_of
from tests.support.servers import ADMIN_KEY, Server, tagwise
from tests.support.sites import stores
from tests.support.waiting import eventually

NOTE = {"item": "https://example.org/plan", "tags": ["merger"], "title": "The plan"}


@pytest.fixture
def site(api, user):
    api.create_site(user)
    return user


@pytest.fixture
def key(api, site):
    return api.create_key("admin", site=site)["key"]


@pytest.fixture
def own(server, key):
    with connect(server, key) as client:
        yield client


def test_a_key_selects_its_site(api, own, site, user):
    assert (api.own_key()["site"], own.own_key()["site"], own.status()["site"]) == ("default", site, site)
    assert set(own.status()["data"].values()) == {0}
    own.write_posts(user, [NOTE])
    assert tags_of(own.predict("other", item=NOTE["item"])) == ["merger"]
    assert "merger" not in tags_of(api.predict("other", item=NOTE["item"]))
    assert own.jobs() == [] and own.status()["model"] is None
    assert len(own.keys()) == 1


def test_a_secret_opens_no_site_but_its_own(http, api, own, key, site):
    other = api.create_site(f"{site}-b")["site"]
    for forged in key.replace(site, other), key.replace(f"{site}_", ""), key.replace(site, "nowhere"):
        problem(http.get("/key", headers=bearer(forged)), 401)
    assert {"site": other, "awake": False}.items() <= next(s for s in api.sites() if s["site"] == other).items()


def test_only_the_default_admin_reaches_other_sites(http, key, site):
    def ask(method, path, **options):
        return http.request(method, path, headers=bearer(key), **options)

    for method, path in ("GET", "/admin/sites"), ("DELETE", f"/admin/sites/{site}"), ("GET", "/admin/metrics"):
        problem(ask(method, path), 403)
    problem(ask("POST", "/admin/sites", json={"site": "more"}), 403)
    for other in "default", "nowhere":
        problem(ask("POST", "/admin/keys", json={"scope": "read", "site": other}), 403)
        problem(ask("GET", "/admin/keys", params={"site": other}), 403)
        problem(ask("DELETE", "/admin/keys/1", params={"site": other}), 403)
    assert ask("POST", "/admin/keys", json={"scope": "read", "site": site}).json()["site"] == site


def test_the_default_admin_lists_and_revokes_a_sites_keys(http, api, own, key, site):
    made = api.create_key("read", site=site)
    own.own_key()
    assert [key["id"] for key in api.keys(site)] == [1, 2]
    api.revoke_key(made["id"], site)
    problem(http.get("/key", headers=bearer(made["key"])), 401)
    problem(http.post("/admin/keys", json={"scope": "read", "site": "nowhere"}), 404)


@pytest.mark.parametrize("name", ["", "Acme", "a b", "../a", "-a", "a\n", 'a";--', "é", "a" * 64])
def test_a_bad_name_is_refused(any_server, name):
    problem(any_server.client.post("/admin/sites", json={"site": name}), 422)


def test_names_that_are_taken(http, site):
    for name in site, "default":
        problem(http.post("/admin/sites", json={"site": name}), 409)
    problem(http.delete("/admin/sites/default"), 409)
    problem(http.delete("/admin/sites/nowhere"), 404)


def test_a_deleted_site_leaves_nothing_and_its_name_starts_afresh(server, api, own, site, user):
    own.write_posts(user, [NOTE])
    with Database(server.database_url) as db:
        store = directory.find_site(db, site).store
        assert store in stores(db)
        api.delete_site(site)
        assert store not in stores(db)
    assert site not in [listed["site"] for listed in api.sites()]
    api.create_site(site)
    with pytest.raises(ApiError, match="unknown, revoked"):
        own.own_key()
    with connect(server, api.create_key("admin", site=site)["key"]) as new:
        assert new.status()["data"]["posts"] == 0


def test_metrics_and_rate_limits_stay_within_a_site(http, api, own, key, site, user):
    here, there = (bearer(client.create_key("read", user=user)["key"]) for client in (own, api))
    http.post(f"/users/{user}/tags/predict/batch", json={"requests": [{"n": 1}] * 1000}, headers=here)
    problem(http.get("/key", headers=here), 429)
    assert http.get("/key", headers=there).status_code == 200
    counted = http.get("/metrics", headers=bearer(key)).text
    assert 'route="/key",status="429"} 1.0' in counted
    assert 'route="/key",status="200"' not in counted and "/admin/sites" not in counted
    assert site not in http.get("/metrics").text
    assert f'route="/key",site="{site}",status="429"}} 1.0' in http.get("/admin/metrics").text


def test_a_write_key_makes_browser_keys_and_no_others(server, http, api, site, user):
    maker = api.create_key("write", site=site, expires_in=7200)
    with connect(server, maker["key"]) as backend:
        made = backend.create_key("write", user=user)
        assert made["site"] == site and made["expires_at"] < maker["expires_at"]
        assert backend.create_key("read", user=user, expires_in=86_400)["expires_at"] == maker["expires_at"]
    asks = {"scope": "read"}, {"scope": "admin", "user": user}, {"scope": "read", "user": user, "expires_in": 3e6}
    for body in *asks, {"scope": "read", "user": user, "site": "default"}:
        problem(http.post("/admin/keys", json=body, headers=bearer(maker["key"])), 403)
    problem(http.post("/admin/keys", json={"scope": "read", "user": user}, headers=bearer(made["key"])), 403)
    elsewhere = {"scope": "read", "user": user, "site": site}
    problem(http.post("/admin/keys", json=elsewhere, headers=bearer(api.create_key("write")["key"])), 403)


def test_a_sites_job_runs_on_that_site(http, api, own, key):
    before = api.status()["data"]
    job = http.post("/admin/imports", content=b"user,item,tags\nann,a,python\n", headers=bearer(key)).json()
    assert own.wait_for_job(job["id"])["state"] == "succeeded"
    assert own.status()["data"]["posts"] == 1
    assert api.status()["data"] == before


def test_a_command_reaches_the_site_that_it_names(server, own, site, user):
    own.write_posts(user, [NOTE])
    assert tagwise(server.database_url, "export", "--site", site).stdout.count("\n") == 1
    assert tagwise(server.database_url, "keys", "create", "--site", site).stdout.startswith(f"tw_{site}_")
    for name in "nowhere", "":
        refused = tagwise(server.database_url, "export", "--site", name)
        assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)


def test_a_replica_serves_its_share_and_lets_idle_sites_sleep(server, api, own, key, site, user):
    with Server(server.database_url, "--no-worker", "--site", f"{site}*", sites_memory_mb=0) as replica:
        problem(replica.client.get("/key", headers=bearer(ADMIN_KEY)), 421)
        with connect(replica, key) as there:
            assert there.status()["data"]["posts"] == 0
            own.write_posts(user, [NOTE])
            eventually(lambda: there.status()["data"]["posts"] == 1)
            eventually(lambda: "has gone to sleep" in replica.output())
            own.delete_post(user, NOTE["item"])
            assert there.status()["data"]["posts"] == 0
        api.delete_site(site)
        eventually(lambda: replica.client.get("/key", headers=bearer(key)).status_code == 401)
