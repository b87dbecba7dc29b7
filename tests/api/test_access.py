"""Every route against every kind of key."""

import re
import time

import pytest
from fastapi import APIRouter

from tagwise.api import app
from tagwise.api.routes import jobs
from tagwise.api.routing import Router
from tagwise.api.throttle import BURST_SECONDS, Throttle
from tests.api.support import HEAVY, ORIGIN, bearer, connect, items_of, problem
from tests.support.servers import ADMIN_KEY
from tests.support.waiting import eventually

ADMIN = {"admin"}
WRITE = {"write", *ADMIN}
READ = {"read", *WRITE}
OWN_WRITE = {"own write", *WRITE}
OWN_READ = {"own read", "own write", *READ}
ANY_KEY = {"other's write", *OWN_READ}
NO_KEY = {"none", "unknown", "revoked", "expired"}
EVERYBODY = ANY_KEY | NO_KEY

# Written out by hand, so that a wrong rule on a route cannot also make its test pass.
ALLOWED = {
    "POST /users/{user}/tags/predict": OWN_READ,
    "POST /users/{user}/tags/predict/batch": OWN_READ,
    "GET /users/{user}/recommendations": OWN_READ,
    "POST /users/{user}/recommendations": OWN_READ,
    "POST /recommendations": ANY_KEY,
    "GET /items/similar": ANY_KEY,
    "POST /items/similar": ANY_KEY,
    "GET /items/audience": READ,
    "POST /users/{user}/posts": OWN_WRITE,
    "POST /users/{user}/posts/batch": OWN_WRITE,
    "PUT /users/{user}/posts": OWN_WRITE,
    "GET /users/{user}/posts": OWN_READ,
    "GET /users/{user}/library": OWN_READ,
    "GET /users/{user}/backlog": OWN_READ,
    "PUT /users/{user}/rejections": OWN_WRITE,
    "DELETE /users/{user}/rejections": OWN_WRITE,
    "DELETE /users/{user}/posts": OWN_WRITE,
    "DELETE /users/{user}": OWN_WRITE,
    "POST /posts/batch": WRITE,
    "POST /items": WRITE,
    "GET /items": READ,
    "DELETE /items": WRITE,
    "PUT /items/hidden": WRITE,
    "DELETE /items/hidden": WRITE,
    "GET /items/hidden": READ,
    "PUT /users/{user}/dismissals": OWN_WRITE,
    "DELETE /users/{user}/dismissals": OWN_WRITE,
    "GET /users/{user}/dismissals": OWN_READ,
    "POST /users/{user}/views": OWN_WRITE,
    "DELETE /users/{user}/views": OWN_WRITE,
    "GET /tags": ANY_KEY,
    "GET /tags/related": ANY_KEY,
    "GET /tags/duplicates": ANY_KEY,
    "GET /rules": ANY_KEY,
    "GET /users/{user}/profile": OWN_READ,
    "GET /users": ADMIN,
    "POST /admin/tags/merge": ADMIN,
    "GET /admin/tags/merges": ADMIN,
    "PUT /admin/vocabulary": ADMIN,
    "GET /admin/vocabulary": ADMIN,
    "DELETE /admin/tags/merges/{id}": ADMIN,
    "GET /key": ANY_KEY,
    "POST /admin/keys": WRITE,
    "GET /admin/keys": ADMIN,
    "DELETE /admin/keys/{id}": ADMIN,
    "POST /admin/sites": ADMIN,
    "GET /admin/sites": ADMIN,
    "DELETE /admin/sites/{site}": ADMIN,
    "GET /admin/metrics": ADMIN,
    "GET /admin/connectors": ADMIN,
    "GET /users/{user}/connectors": OWN_READ,
    "DELETE /users/{user}/connectors/{name}": OWN_WRITE,
    "POST /users/{user}/connectors/{name}/pass": OWN_WRITE,
    "PUT /users/{user}/connectors/{name}/pass": OWN_WRITE,
    "POST /users/{user}/backlog/preparation": OWN_WRITE,
    "POST /users/{user}/backlog/proposals": OWN_READ,
    "POST /admin/retrain": ADMIN,
    "GET /admin/jobs": ADMIN,
    "GET /admin/jobs/{id}": ADMIN,
    "POST /admin/imports": ADMIN,
    "GET /admin/models": ADMIN,
    "POST /admin/models/rollback": ADMIN,
    "GET /admin/status": ADMIN,
    "GET /metrics": READ,
    "GET /v1/posts/suggest": OWN_READ,
    "GET /health/live": EVERYBODY,
    "GET /health/ready": EVERYBODY,
    "GET /openapi.json": EVERYBODY,
    "GET /docs": EVERYBODY,
    "GET /": EVERYBODY,
    "GET /console": EVERYBODY,
    "GET /console/{name}": EVERYBODY,
    "GET /docs/{name}": EVERYBODY,
}


def test_every_route_is_in_the_table():
    assert {f"{method} {r.path_format}" for r in app.all_routes() for method in r.methods} == set(ALLOWED)


def test_every_route_against_every_kind_of_key(api, http, user):
    revoked = api.create_key("admin")
    api.revoke_key(revoked["id"])
    expired = api.create_key("admin", expires_in=0.2)["key"]
    keys = {
        "none": None,
        "unknown": "no-such-key",
        "revoked": revoked["key"],
        "expired": expired,
        "own read": api.create_key("read", user=user)["key"],
        "own write": api.create_key("write", user=user)["key"],
        "other's write": api.create_key("write", user=f"{user}/posts")["key"],
        **{scope: api.create_key(scope)["key"] for scope in ("read", "write", "admin")},
    }
    eventually(lambda: http.get("/key", headers=bearer(expired)).status_code == 401)
    for route, allowed in ALLOWED.items():
        method, pattern = route.split()
        path = re.sub(r"{\w+}", "1", pattern.replace("{user}", user))
        for kind, key in keys.items():
            # An unknown parameter is refused after the key is checked, so a call that gets through changes nothing.
            token = {"auth_token": f"{user}:{key}"} if key and path.startswith("/v1/") else {}
            request = http.build_request(method, path, params={"probe": 1, **token}, headers=bearer(key))
            if key is None or token:
                del request.headers["Authorization"]
            status = http.send(request).status_code
            expected = (200, 307, 404, 422) if kind in allowed else (401,) if kind in NO_KEY else (403,)
            assert status in expected, (route, kind)


def test_a_route_without_a_rule_cannot_be_declared():
    with pytest.raises(TypeError, match="needs"):
        Router("Test").get("/open")(lambda: None)


def test_a_plain_fastapi_route_stops_the_application(monkeypatch):
    plain = APIRouter()
    plain.get("/open")(lambda: None)
    monkeypatch.setattr(jobs, "router", plain)
    with pytest.raises(TypeError, match="needs"):
        app.all_routes()


def test_keys_are_listed_without_secrets_and_describe_themselves(api, server, user):
    made = api.create_key("write", user=user, expires_in=3600, label="browser")
    secret = made.pop("key")
    listed = api.keys()
    assert made in listed
    assert secret not in str(listed)
    with connect(server, secret) as own:
        assert own.own_key() | {"created_at": made["created_at"]} == made
    api.revoke_key(made["id"])
    assert problem(server.client.get("/key", headers=bearer(secret)), 401)
    problem(server.client.delete(f"/admin/keys/{made['id']}"), 404)
    problem(server.client.post("/admin/keys", json={"scope": "admin", "user": user}), 422)
    problem(server.client.post("/admin/keys", json={"scope": "read", "expires_in": 5, "expires_at": 4e9}), 422)


def test_a_bound_key_sees_only_its_own_library(api, server, user):
    api.write_posts(user, [{"item": f"{user}/{n}", "tags": [f"{user}-secret"], "private": True} for n in (1, 2)])
    with connect(server, api.create_key("read", user=user)["key"]) as own:
        assert items_of(own.similar_items(f"{user}/1", own_only=True)) == [f"{user}/2"]
    others = bearer(api.create_key("read", user=HEAVY)["key"])
    problem(server.client.get("/items/similar", params={"item": f"{user}/1", "user": user}, headers=others), 403)
    assert f"{user}/2" not in server.client.get("/items/similar", params={"item": f"{user}/1"}, headers=others).text


def test_a_large_batch_spends_a_bound_users_allowance_and_nobody_elses(any_server, user):
    http = any_server.client
    with connect(any_server) as api:
        own, other = (bearer(api.create_key("read", user=name)["key"]) for name in (user, f"{user}-2"))
    batch = {"requests": [{"n": 1}] * 1000}
    assert http.post(f"/users/{user}/tags/predict/batch", json=batch, headers=own).status_code == 200
    refused = http.post(f"/users/{user}/tags/predict", headers=own)
    assert problem(refused, 429) and int(refused.headers["retry-after"]) >= 1
    assert http.get("/key", headers=other).status_code == 200
    assert http.post(f"/users/{user}/tags/predict").status_code == 200


def test_the_throttle_allows_a_burst_and_then_its_rate():
    throttle = Throttle(rate=8)
    assert sum(not throttle.admit("a", 0) for _ in range(100)) == 8 * BURST_SECONDS + 1
    assert sum(not throttle.admit("a", tick / 64) for tick in range(1, 641)) == 80
    assert not throttle.admit("b", 10)
    unlimited = Throttle(rate=0)
    assert not any(unlimited.admit("a", time.monotonic()) for _ in range(1000))


def test_cors_is_open_to_listed_origins_only(any_server):
    def preflight(origin):
        asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        return any_server.client.options("/users/a/tags/predict", headers={"Origin": origin, **asked})

    assert preflight(ORIGIN).headers["access-control-allow-origin"] == ORIGIN
    assert "access-control-allow-origin" not in preflight("https://unlisted.example").headers
    refusal = any_server.client.get("/key", headers={"Origin": ORIGIN, **bearer("wrong")})
    assert refusal.headers["access-control-allow-origin"] == ORIGIN
    assert refusal.headers["www-authenticate"] == "Bearer"
    assert ADMIN_KEY not in any_server.output()
