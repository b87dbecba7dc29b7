"""What a change that loses is told, and what a heavy request costs its sender."""

import time
from datetime import UTC, datetime

from tests.api.support import bearer, problem, tags_of

NOW = time.time()


def test_a_change_that_loses_is_told_so_with_the_post_as_it_stands(api, http, user):
    path, late = f"/users/{user}/posts", {"item": "x", "tags": ["old"], "private": False}
    post = api.write_post(user, "x", ["new"], private=True, modified=datetime.fromtimestamp(NOW - 10, UTC))
    assert post == api.get_post(user, "x")
    assert http.post(path, json=late | {"modified": NOW - 20}).json() == post | {"ignored": True, "deleted": False}
    for modified in (NOW - 20, "2020-01-01T00:00:00Z"):
        refused = http.delete(path, params={"item": "x", "modified": modified})
        assert refused.json() == {"deleted": False, "ignored": True, "post": post}
    written = api.write_posts(user, [late, {"item": "y", "modified": NOW - 5}], modified=NOW - 20)
    assert written == {"added": 1, "updated": 0, "unchanged": 0, "ignored": 1, "ignored_items": ["x"]}
    assert api.replace_posts(user, [], modified=NOW - 7)["deleted_items"] == ["x"]
    gone = http.post(path, json=late | {"modified": NOW - 20}).json()
    assert (gone["ignored"], gone["deleted"], gone["tags"]) == (True, True, [])
    assert api.erase_user(user, modified=NOW - 4)
    assert http.delete(f"/users/{user}", params={"modified": NOW - 4}).json() == {"deleted": False, "ignored": True}
    problem(http.delete(path, params={"item": "x", "modified": "soon"}), 422)


def test_the_client_dates_its_changes(api, user):
    api.write_post(user, "x", ["ahead"], modified=time.time() + 200)
    assert api.write_post(user, "x", ["now"])["ignored"]
    assert api.write_posts(user, [{"item": "x"}])["ignored"] == api.replace_posts(user, [])["ignored"] == 1
    assert not api.delete_post(user, "x")


def test_a_bound_key_is_charged_for_what_a_request_costs(any_server, user):
    http = any_server.client
    heavy = {
        "large body": ("POST", "tags/predict", {"deny": [f"{n:0200}" for n in range(10_000)]}),
        "many taggings": ("PUT", "posts?dry_run=true", {"posts": [{"item": "i", "tags": ["a"] * 1000}] * 100}),
    }
    for name, (method, path, body) in heavy.items():
        home = f"/users/{user} {name}"
        key = bearer(http.post("/admin/keys", json={"scope": "write", "user": f"{user} {name}"}).json()["key"])
        assert http.request(method, f"{home}/{path}", json=body, headers=key).status_code == 200
        problem(http.get(f"{home}/posts", headers=key), 429)


def test_a_batch_of_a_million_taggings_is_refused(any_server, user):
    posts = [{"item": str(n), "tags": ["a"] * 1000} for n in range(1000)]
    refusal = problem(any_server.client.post(f"/users/{user}/posts/batch", json={"posts": posts}), 422)
    assert "100,000 tags in all" in refusal["detail"]


def test_a_deny_list_that_is_read_in_slices_still_denies(api, user):
    long, merged, target = f"{user}{'ﷺ' * 20}", f"{user}{'㌖' * 30}", f"{user} target"
    api.write_post(user, "x", [long, merged, "short", "kept"], private=True)
    api.merge_tags([merged], target)
    deny = [f"{'ﷺ' * 60}{n}" for n in range(500)]
    assert set(tags_of(api.predict(user, own_only=True, deny=deny))) == {long, target, "short", "kept"}
    assert tags_of(api.predict(user, own_only=True, deny=[*deny, long.upper(), merged, "Short"])) == ["kept"]
