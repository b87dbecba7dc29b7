import copy

import pytest

from tagwise.services import posts

USER = "me"
TOPICS = {"Sourdough loaf": ["bread", "baking"], "Quokka sighting": ["quokka", "wildlife"]}


def only(*kinds):
    return pytest.mark.parametrize("kind", kinds)


def fill(host, each=6):
    for number in range(each):
        for title, tags in TOPICS.items():
            host.add(f"https://{tags[0]}.example/{len(host.bookmarks)}", f"{title} {number}", tags)


def untagged(host, **details):
    return host.add(f"https://bread.example/new-{len(host.bookmarks)}", "Another sourdough loaf", **details)


def stored(db):
    return {post.item: post for post in posts.list_posts(db, USER, limit=1000).posts}


def snapshot(host):
    return copy.deepcopy(host.bookmarks)


def once(host, when, action):
    """Do something at the first request of a kind. What it returns, if anything, is the answer."""

    def interfere(request):
        if when(request):
            host.interfere = lambda request: None
            return action(request)

    host.interfere = interfere


def is_write(request):
    return request.method != "GET"


def is_lookup(saved):
    return lambda request: (
        request.method == "GET"
        and request.path.removesuffix(".json").rstrip("/").endswith((f"/{saved.id}", f"/b{saved.id}"))
    )
