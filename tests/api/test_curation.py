"""A site's own vocabulary holds on every route that offers or names a tag."""

import pytest

from tests.api.support import bad_fields, bearer, connect, tags_of
from tests.support.servers import ADMIN_KEY
from tests.trials.support import ok, retrain

GDPR = {"tag": "GDPR", "description": "European privacy law"}
TOPICS = {"python": ["Zq-Misc", "django"], "bread": ["rye", "zq miscs"]}


@pytest.fixture(scope="module")
def forums(servers):
    """A trained site of its own on each kind of database."""
    keys = {}

    def key_on(server):
        if server not in keys:
            http = server.client
            ok(http.post("/admin/sites", json={"site": "curated"}))
            keys[server] = ok(http.post("/admin/keys", json={"scope": "admin", "site": "curated"}))["key"]
            http.headers.update(bearer(keys[server]))
            posts = [
                {"user": f"u{n}", "item": f"{topic}-{n + page}", "tags": [topic, *tags], "title": f"All about {topic}"}
                for n in range(8)
                for topic, tags in TOPICS.items()
                for page in range(4)
            ]
            ok(http.post("/posts/batch", json={"posts": posts}))
            ok(http.post("/users/u0/posts", json={"item": "own", "tags": ["zq_misc"], "private": True}))
            retrain(http)
        return keys[server]

    yield key_on
    for server in keys:
        server.client.delete("/admin/sites/curated")


@pytest.fixture
def forum(server, forums):
    http = server.client
    key = http.key = forums(server)
    http.headers.update(bearer(key))
    yield http
    ok(http.put("/admin/vocabulary", json={}))
    http.headers.update(bearer(ADMIN_KEY))


def predict(http, user="u0", **body):
    return ok(http.post(f"/users/{user}/tags/predict", json=body))


def everything(http):
    """What each route says to a user and to a newcomer."""
    said = {}
    for user in "u0", "newcomer":
        for name, body in {
            "title": {"title": "All about python", "new_tags": True},
            "item": {"item": "python-3"},
            "rules": {"tags": ["python"], "strategy": "rules"},
            "completion": {"prefix": "zq"},
            "own": {"own_only": True, "spaces": False},
        }.items():
            said[user, name] = predict(http, user, n=50, **body)
        for path, query in {
            "/tags": {"user": user},
            "/tags/related": {"user": user, "tag": "python"},
            "/tags/duplicates": {"user": user},
            "/rules": {"user": user, "n": 1000},
            f"/users/{user}/profile": {},
            f"/users/{user}/recommendations": {},
            "/v1/posts/suggest": {"url": "python-3", "format": "json", "auth_token": f"{user}:{http.key}"},
        }.items():
            said[user, path] = ok(http.get(path, params=query))
    return said


def naming(word, said):
    return [question for question, answer in said.items() if word in str(answer).lower()]


def test_the_client_puts_and_reads_it(server, forum):
    with connect(server, forum.key) as api:
        assert api.put_vocabulary({"GDPR": GDPR["description"]}, blocked=["misc"])["tags"] == [GDPR]
        assert api.put_vocabulary(["rye"], closed=True) == api.vocabulary()


def test_it_comes_back_as_it_was_put(forum):
    assert ok(forum.get("/admin/vocabulary")) == {"tags": [], "closed": False, "blocked": []}
    put = {"tags": [GDPR, {"tag": " rye "}], "closed": True, "blocked": ["misc", "misc"]}
    stored = {"tags": [GDPR, {"tag": "rye", "description": None}], "closed": True, "blocked": ["misc"]}
    assert ok(forum.put("/admin/vocabulary", json=put)) == ok(forum.get("/admin/vocabulary")) == stored


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"tags": [{"tag": "a"}, {"tag": "A"}]}, "tags[1].tag"),
        ({"tags": [{"tag": "ad tech"}], "blocked": ["AdTech"]}, "tags[0].tag"),
        ({"blocked": [" "]}, "blocked[0]"),
        ({"closed": True}, "closed"),
    ],
)
def test_a_contradiction_is_refused_and_changes_nothing(forum, body, field):
    before = ok(forum.put("/admin/vocabulary", json={"tags": [GDPR]}))
    assert bad_fields(forum.put("/admin/vocabulary", json=body)) == [field]
    assert ok(forum.get("/admin/vocabulary")) == before


def test_an_official_tag_is_offered_before_anyone_uses_it(forum):
    ok(forum.put("/admin/vocabulary", json={"tags": [GDPR, {"tag": "Django"}]}))
    for user in "u0", "newcomer":
        assert "GDPR" in tags_of(predict(forum, user, title="Does the GDPR apply to my newsletter?"))
        assert tags_of(predict(forum, user, allow=["gdpr"])) == tags_of(predict(forum, user, prefix="gd")) == ["GDPR"]
        assert "Django" in tags_of(predict(forum, user, item="python-3"))
    assert "GDPR" not in tags_of(predict(forum, title="GDPR", own_only=True))
    assert ok(forum.get("/tags", params={"q": "gdp"}))["tags"] == [{"tag": "GDPR", "posts": 0}]
    ok(forum.put("/admin/vocabulary", json={}))
    assert naming("gdpr", everything(forum)) == []


def test_a_blocked_tag_is_named_nowhere_in_any_spelling(forum):
    before = everything(forum)
    assert len(naming("zq-misc", before)) > 12
    ok(forum.put("/admin/vocabulary", json={"blocked": ["ZQ MISC"]}))
    said = everything(forum)
    assert naming("zq-misc'", said) == naming("zq_misc", said) == []
    assert naming("zq miscs", said)
    assert "zq misc" not in tags_of(predict(forum, title="zq misc", new_tags=True, n=50))
    assert ["zq_misc"] in [post["tags"] for post in ok(forum.get("/users/u0/posts"))["posts"]]


def test_a_closed_vocabulary_names_nothing_else(forum):
    ok(forum.put("/admin/vocabulary", json={"tags": [GDPR, {"tag": "python"}, {"tag": "rye"}], "closed": True}))
    ok(forum.post("/users/u1/posts", json={"item": "late", "tags": ["python", "zq-later"]}))
    said = everything(forum)
    assert naming("zq", said) == naming("django", said) == []
    assert sorted(tags_of(said["u0", "title"])) == sorted(tags_of(said["u0", "/tags"])) == ["GDPR", "python", "rye"]


def test_a_merge_carries_the_standing_and_the_score_of_a_tag(forum):
    ok(forum.put("/admin/vocabulary", json={"tags": [{"tag": "rye"}], "closed": True}))
    [before] = predict(forum, "newcomer", title="All about bread")["tags"]
    merge = ok(forum.post("/admin/tags/merge", json={"tags": ["rye"], "into": "Loaves"}))
    [renamed] = predict(forum, "newcomer", title="All about bread")["tags"]
    forum.delete(f"/admin/tags/merges/{merge['id']}")
    assert (renamed["tag"], renamed["score"]) == ("Loaves", pytest.approx(before["score"], abs=0.02))
    assert tags_of(predict(forum, "newcomer", title="All about bread")) == ["rye"]
