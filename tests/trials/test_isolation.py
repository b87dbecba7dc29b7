"""One site's answers are the same bytes with and without other sites' data, whatever those sites do."""

import random

from tests.support.servers import Server
from tests.support.sites import ServedSite
from tests.support.stored import dump
from tests.trials.support import AT, ITEMS, LONG, SEED, TAGS, USERS, finished, ok, populate, retrain

STEPS = 200 if LONG else 16


def said(http):
    """The raw bodies of everything that does not depend on the clock."""
    asked = [("GET", path, None) for path in ("/tags?n=1000", "/rules?n=200", "/tags/duplicates", "/users")]
    asked += [("GET", path, None) for path in ("/items/hidden", "/admin/tags/merges", f"/tags/related?tag={TAGS[0]}")]
    for user in (*USERS[:3], "stranger"):
        forms = {"item": ITEMS[0]}, {"tags": TAGS[:1]}, {"title": "zq secret python"}, {"prefix": "z"}
        asked += [("POST", f"/users/{user}/tags/predict", form | {"at": AT, "n": 50}) for form in forms]
        asked += [("GET", f"/users/{user}/{path}", None) for path in ("recommendations", "posts", "dismissals")]
    replies = [http.request(method, path, json=body) for method, path, body in asked]
    return [reply.raise_for_status().content for reply in replies]


def meddle(http, chance):
    """A change under the very names that the watched site uses."""
    user, item, (tag, other) = chance.choice(USERS[:3]), chance.choice(ITEMS[:4]), chance.sample(TAGS[:6], 2)
    post = {"item": item, "tags": [tag, "zq-secret"], "title": "zq secret", "private": chance.random() < 0.3}
    changes = [
        ("POST", f"/users/{user}/posts", {"json": post}),
        ("POST", "/items", {"json": {"items": [{"item": item, "title": "zq secret"}]}}),
        ("PUT", "/items/hidden", {"params": {"item": item}}),
        ("PUT", f"/users/{user}/dismissals", {"params": {"item": item}}),
        ("POST", "/admin/tags/merge", {"json": {"tags": [tag], "into": other}}),
        ("DELETE", f"/users/{user}/posts", {"params": {"item": item}}),
        ("DELETE", f"/users/{user}", {}),
    ]
    for method, path, options in changes[:1] + chance.sample(changes, 2):
        assert http.request(method, path, **options).status_code in (200, 201, 204, 409, 422)


def test_a_site_answers_alike_alone_and_among_others(databases, database_url, db):
    with databases.fresh("sqlite") as url, Server(url) as alone:
        populate(alone.client)
        retrain(alone.client)
        expected = said(alone.client)
    chance = random.Random(SEED)
    with (
        Server(database_url) as default,
        ServedSite.create(default, "acme") as acme,
        ServedSite.create(default, "globex") as globex,
    ):
        neighbours = default.client, globex.client
        for http in neighbours:
            populate(http)
            meddle(http, chance)
        populate(acme.client)
        job = ok(globex.client.post("/admin/retrain"))
        retrain(acme.client)
        assert finished(globex.client, job)["state"] == "succeeded"
        stored = dump(acme.database(db))
        for step in range(STEPS):
            meddle(chance.choice(neighbours), chance)
            if step % 4 == 0:
                assert said(acme.client) == expected
        assert said(globex.client) != expected
        assert default.client.delete("/admin/sites/globex").status_code == 204
        assert said(acme.client) == expected
        assert dump(acme.database(db)) == stored
