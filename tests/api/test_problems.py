"""Bad input gets a clear refusal, which names the field, and stores nothing."""

import http.client
import json
import random

import pytest

from tagwise import limits
from tests.api.support import bad_fields, bearer, problem
from tests.support.servers import ADMIN_KEY

PREDICT, POSTS = "/users/nobody/tags/predict", "/users/nobody/posts"


@pytest.fixture
def client(any_server):
    yield any_server.client
    assert any_server.client.get(POSTS).json()["posts"] == []


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        (PREDICT, {"n": 0}, "n"),
        (PREDICT, {"n": limits.MAX_SUGGESTIONS + 1}, "n"),
        (PREDICT, {"n": True}, "n"),
        (PREDICT, {"tags": "python"}, "tags"),
        (PREDICT, {"tags": ["a", 7]}, "tags[1]"),
        (PREDICT, {"tags": ["a"] * (limits.MAX_TAGS_PER_POST + 1)}, "tags"),
        (PREDICT, {"at": "yesterday"}, "at"),
        (PREDICT, {"at": 1_700_000_000_000}, "at"),
        (PREDICT, {"at": 10**400}, "at"),
        (PREDICT, {"strategy": "recency"}, "strategy"),
        (PREDICT, {"min_score": 2}, "min_score"),
        (PREDICT, {"tgas": []}, "tgas"),
        (PREDICT, [], "body"),
        (PREDICT, dict.fromkeys(map(str, range(5000))), "body"),
        (f"{PREDICT}/batch", {"requests": [{}, {"n": -1}]}, "requests[1].n"),
        (f"{PREDICT}/batch", {"requests": [{}] * (limits.MAX_BATCH + 1)}, "requests"),
        (POSTS, {"tags": ["a"]}, "item"),
        (POSTS, {"item": "i", "tags": ["a"], "privat": True}, "privat"),
        (POSTS, {"item": "i", "tags": ["a"], "private": "no"}, "private"),
        (POSTS, {"item": "i" * (limits.MAX_ITEM_LENGTH + 1)}, "item"),
        (f"{POSTS}/batch", {"posts": [{"item": "i"}, {"item": "j", "tags": ["x" * 201]}]}, "posts[1].tags[0]"),
        (f"{POSTS}/batch", {"posts": [{"item": "i"}] * 70 + [None]}, "posts[70]"),
        ("/posts/batch", {"posts": [{"user": "nobody", "item": "i"}, {"item": "j"}]}, "posts[1].user"),
        ("/users/%2E%2E/posts", {"item": "i"}, "user"),
        ("/users/%2E/tags/predict", {}, "user"),
        ("/users/%FF/tags/predict", {}, "user"),
        ("/users/a%00b/posts", {"item": "i"}, "user"),
        (f"/users/{'u' * 256}/tags/predict", {}, "user"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_field_is_named(client, path, body, field):
    assert bad_fields(client.post(path, json=body)) == [field]


def test_text_that_no_database_stores_is_refused(client):
    assert bad_fields(client.post(POSTS, json={"item": "i", "tags": ["a\x00"]}))[0].endswith("tags")


@pytest.mark.parametrize("query", ["n=0", "n=1001", "n=many", "alpha=nan", "diversity=2", "offset=-1", "size=5"])
def test_the_query_parameter_is_named(client, query):
    assert bad_fields(client.get(f"/users/nobody/recommendations?{query}")) == [query.split("=")[0]]


def test_a_mistyped_address_deletes_nothing(client, user):
    client.post(f"/users/{user}/posts", json={"item": "kept"})
    assert bad_fields(client.put(f"/users/{user}/posts?dryrun=true", json={"posts": []})) == ["dryrun"]
    assert bad_fields(client.put(f"/users/{user}/posts?dry_run", json={"posts": []})) == ["dry_run"]
    assert bad_fields(client.put(f"/users/{user}/posts")) == ["body"]
    assert bad_fields(client.put(f"/users/{user}/posts", json={})) == ["posts"]
    assert bad_fields(client.delete(f"/users/{user}?item=kept")) == ["item"]
    assert bad_fields(client.delete(f"/users/{user}/posts")) == ["item"]
    problem(client.delete(f"/users/{user}/"), 404)
    assert len(client.get(f"/users/{user}/posts").json()["posts"]) == 1


@pytest.mark.parametrize("path", [PREDICT, POSTS])
@pytest.mark.parametrize(
    "body", [b'{"item": ', b"\xff\xfe", b'{"item": "\\ud800"}', b'{"at": NaN}', b"[" * 10**6], ids=lambda b: str(b[:12])
)
def test_broken_json(client, path, body):
    assert "JSON" in problem(client.post(path, content=body), 400)["detail"]


@pytest.mark.parametrize("path", [PREDICT, POSTS])
def test_a_large_body_is_refused_before_it_is_sent(any_server, path):
    connection = http.client.HTTPConnection(any_server.url.removeprefix("http://"), timeout=60)
    connection.request("POST", path, headers={"Content-Length": str(limits.MAX_BODY_BYTES + 1), **bearer(ADMIN_KEY)})
    assert json.load(connection.getresponse())["status"] == 413
    connection.close()


@pytest.mark.parametrize("path", [PREDICT, POSTS])
def test_a_body_of_unstated_length_is_cut_off(client, path):
    problem(client.post(path, content=iter([b" " * limits.MAX_BODY_BYTES, b"{}"])), 413)


def test_too_many_values_are_refused_unparsed(client):
    problem(client.put(POSTS, content=b'{"posts": [' + b"{}," * (limits.MAX_JSON_VALUES // 2) + b"{}]}"), 413)


def test_unknown_routes_and_methods(client):
    problem(client.get("/nowhere"), 404)
    problem(client.get("/admin/jobs/999999"), 404)
    assert bad_fields(client.get(f"/admin/jobs/{2**63}")) == ["id"]
    refused = client.patch(POSTS)
    assert problem(refused, 405) and refused.headers["allow"] == "DELETE, GET, HEAD, POST, PUT"
    assert client.head("/health/live").status_code == client.head("/users/a/recommendations").status_code == 200


def test_json_needs_no_content_type(client, user):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert client.post(f"/users/{user}/posts", content=b'{"item": "i"}', headers=form).status_code == 200
    assert client.post(PREDICT, content=b'{"n": 1}', headers=form).status_code == 200


def test_odd_predictions_are_answered_or_refused(client):
    texts = ["", " ", "\x00", "é", "%", "py", "İ", "ß" * 200, "😀", "-", "http://[", "\u0301", "日本語"]
    values = [*texts, *([text] for text in texts), texts, [], None, True, 0, 1, 0.5, -6e10, 2e11, {}]
    names = ["item", "title", "text", "tags", "n", "at", "prefix", "allow", "deny", "own_only", "min_score", "spaces"]
    pick = random.Random(0)
    statuses = set()
    for name in names:
        for value in values:
            body = {name: value, "strategy": pick.choice(["blend", "rules"])}
            response = client.post(f"/users/{pick.choice(['user-001', 'nobody'])}/tags/predict", json=body)
            assert response.status_code in (200, 422), body
            assert all(0 <= entry["score"] <= 1 for entry in response.json().get("tags", ())), body
            statuses.add(response.status_code)
    assert statuses == {200, 422}
