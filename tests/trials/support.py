"""What the trials share: their length, a small community, and a comparison of two servers' answers."""

import os

import httpx
import pytest

from tagwise.sample.bookmarks import generate_sample
from tests.api.support import NO_CERTIFICATES, bearer, sample_posts
from tests.support.databases import KINDS
from tests.support.servers import ADMIN_KEY
from tests.support.waiting import eventually

LONG = os.environ.get("TRIALS") == "long"
SEED = int(os.environ.get("TRIALS_SEED", 0))
AT = 1_800_000_000
SAMPLE = generate_sample(users=12, seed=0)
USERS = sorted({post.user for post in SAMPLE.posts})
TAGS = sorted({tag.lower() for post in SAMPLE.posts for tag in post.tags})
ITEMS = sorted({post.item for post in SAMPLE.posts if not post.private})


def on_both_when_long(kind):
    """For a trial whose short version is not worth its time twice."""
    return pytest.mark.parametrize("database_url", KINDS if LONG else [kind], indirect=True)


def key_of(server):
    return server.client.headers["Authorization"].removeprefix("Bearer ")


def client_of(server):
    return httpx.Client(
        base_url=server.url, headers=bearer(key_of(server)), timeout=120, trust_env=False, verify=NO_CERTIFICATES
    )


def ok(response):
    assert response.is_success, f"{response.request.method} {response.url}: {response.text}"
    return response.json()


def populate(http):
    posts = sample_posts(SAMPLE)
    for at in range(0, len(posts), 1000):
        ok(http.post("/posts/batch", json={"posts": posts[at : at + 1000]}))


def finished(http, job):
    """The job as it ended."""

    def ended():
        now = ok(http.get(f"/admin/jobs/{job['id']}"))
        return now if now["state"] in ("succeeded", "failed") else None

    return eventually(ended, timeout=600)


def retrain(http):
    job = finished(http, ok(http.post("/admin/retrain")))
    assert job["state"] == "succeeded", job
    return job["result"]["model"]


def posts_of(http, user):
    posts, page = {}, {"next": ""}
    while page["next"] is not None:
        page = ok(http.get(f"/users/{user}/posts", params={"limit": 1000, "cursor": page["next"]}))
        posts |= {post["item"]: post for post in page["posts"]}
    return posts


def answers(http, users):
    """What a process says from memory, with nothing in it that depends on the clock."""
    said = {"data": ok(http.get("/admin/status"))["data"], "tags": ok(http.get("/tags", params={"n": 1000}))}
    for user in users:
        for strategy in "blend", "rules":
            asked = {"at": AT, "n": 20, "strategy": strategy, "item": ITEMS[0], "tags": TAGS[:1]}
            said[user, "tags", strategy] = ok(http.post(f"/users/{user}/tags/predict", json=asked))
        for strategy in "blend", "recency":
            said[user, "items", strategy] = ok(http.get(f"/users/{user}/recommendations?strategy={strategy}"))
    return said


def assert_no_secret(text, database_url):
    assert ADMIN_KEY not in text
    if password := httpx.URL(database_url).password:
        assert password not in text
