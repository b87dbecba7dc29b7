"""Clients that keep a server busy, and remember what it acknowledged."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

from tests.trials.support import ITEMS, SEED, TAGS, USERS, client_of, posts_of

PAUSE = 0.03
LIVE_PAIRS = 40


class Actor:
    """`outcomes` counts the statuses of its replies, and None for a request that got no reply."""

    def __init__(self, server, name):
        self.server, self.name = server, name
        self.random = random.Random(f"{SEED} {name}")
        self.outcomes = Counter()

    def send(self, http, method, path, **options):
        """The answer, if the request succeeded."""
        try:
            reply = http.request(method, path, **options)
        except httpx.TransportError:
            self.outcomes[None] += 1
            return None
        self.outcomes[reply.status_code] += 1
        return reply.json() if reply.status_code == 200 else None


class Reader(Actor):
    def step(self, http):
        user, item, tag = (self.random.choice(values) for values in (USERS, ITEMS, TAGS))
        self.send(http, "POST", f"/users/{user}/tags/predict", json={"item": item, "tags": [tag]})
        self.send(http, "GET", f"/users/{user}/recommendations")
        self.send(http, "GET", "/items/similar", params={"item": item})


class Writer(Actor):
    """Writes pairs of posts and deletes old ones. It repeats no request, since that could hide a lost write."""

    def __init__(self, server, name):
        super().__init__(server, name)
        self.pairs = 0
        self.stored, self.in_doubt = {}, {}
        self.deleting = set()

    def step(self, http):
        self.pairs += 1
        pair = {f"{self.name}/{self.pairs}/{half}": self.random.sample(TAGS, 3) for half in "ab"}
        posts = [{"item": item, "tags": tags} for item, tags in pair.items()]
        written = self.send(http, "POST", f"/users/{self.name}/posts/batch", json={"posts": posts})
        (self.stored if written else self.in_doubt).update(pair)
        while len(self.stored) > 2 * LIVE_PAIRS:
            item = next(iter(self.stored))
            tags = self.stored.pop(item)
            if answer := self.send(http, "DELETE", f"/users/{self.name}/posts", params={"item": item}):
                assert answer["deleted"], f"{item} was acknowledged and then lost"
            else:
                self.in_doubt[item] = tags
                self.deleting.add(item)

    def check(self, http):
        """Call while it is not running."""
        found = {item: post["tags"] for item, post in posts_of(http, self.name).items()}
        assert self.stored, "nothing was acknowledged"
        for item, tags in self.stored.items():
            assert found.get(item) == tags, f"{item} was written with {tags}, and has {found.get(item)}"
        for item in found.keys() - self.stored.keys():
            assert found[item] == self.in_doubt.get(item), f"{item} came back, or is half written"
            if item not in self.deleting:
                assert {item[:-1] + "a", item[:-1] + "b"} <= found.keys(), "half of a batch is stored"


@contextmanager
def running(*actors):
    done = threading.Event()

    def run(actor):
        with client_of(actor.server) as http:
            while not done.wait(PAUSE):
                actor.step(http)

    with ThreadPoolExecutor(len(actors)) as pool:
        loops = [pool.submit(run, actor) for actor in actors]
        try:
            yield
        finally:
            done.set()
    for loop in loops:
        loop.result()


def outcomes(*actors):
    return sum((Counter(actor.outcomes) for actor in actors), Counter())
