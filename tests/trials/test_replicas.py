"""Two servers, each with a worker, that start at the same moment on an empty database, and serve two sites."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import pairwise

import pytest

from tagwise.storage.database import Database
from tests.support.databases import KINDS
from tests.support.servers import Server
from tests.support.sites import ServedSite
from tests.support.stored import query
from tests.support.waiting import eventually
from tests.trials.load import Actor, Reader, Writer, outcomes, running
from tests.trials.support import ITEMS, LONG, SEED, TAGS, USERS, answers, finished, ok, populate

ROUNDS = 5 if LONG else 1


class Meddler(Actor):
    """Changes the same few posts as its twin on the other server."""

    def step(self, http):
        user, item = self.random.choice(USERS[-3:]), self.random.choice(ITEMS[:8])
        spelled = [self.random.choice([tag, tag.upper()]) for tag in self.random.sample(TAGS[:8], 3)]
        post = {"item": item, "tags": spelled, "title": self.random.choice(TAGS), "private": self.random.random() < 0.3}
        self.send(http, "POST", f"/users/{user}/posts", json=post)
        self.send(http, "DELETE", f"/users/{user}/posts", params={"item": self.random.choice(ITEMS[:8])})
        if self.random.random() < 0.03:
            self.send(http, "DELETE", f"/users/{user}")


class Site:
    """One site on both servers."""

    def __init__(self, servers, db, name):
        self.servers, self.db = servers, db
        populate(servers[0].client)
        self.writers = [Writer(server, f"writer-{name}-{n}") for n, server in enumerate(servers)]
        self.actors = self.writers + [
            role(server, f"{role.__name__}-{name}-{n}")
            for n, server in enumerate(servers)
            for role in (Meddler, Reader)
        ]

    def merge_and_retrain(self):
        sources = iter(random.Random(SEED).sample(TAGS[1:12], 11))
        for _ in range(ROUNDS):
            jobs = []
            for http in (server.client for server in self.servers):
                ok(http.post("/admin/tags/merge", json={"tags": [next(sources)], "into": TAGS[0]}))
                jobs.append(job := ok(http.post("/admin/retrain")))
                # A request joins a job that is still queued.
                eventually(lambda: ok(http.get(f"/admin/jobs/{job['id']}"))["state"] != "queued")  # noqa: B023
            assert [finished(http, job)["state"] for job in jobs] == ["succeeded"] * 2
        self.last_job = jobs[-1]

    def check(self, fresh):
        runs = query(self.db, "SELECT started_at, finished_at, attempts FROM jobs ORDER BY id")
        assert [attempts for *_, attempts in runs] == [1] * 2 * ROUNDS
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(runs))
        assert query(self.db, "SELECT count(*) FROM state") == [(1,)]
        names = [writer.name for writer in self.writers]
        assert query(self.db, "SELECT name FROM users WHERE name LIKE 'writer-%' ORDER BY name") == [*zip(names)]

        users = [*USERS, names[0], "stranger"]
        expected = answers(fresh.client, users)
        for server, writer in zip(self.servers, reversed(self.writers), strict=True):
            writer.check(server.client)
            # Reading a job that has succeeded waits for the process to catch up.
            finished(server.client, self.last_job)
            assert answers(server.client, users) == expected


@pytest.mark.parametrize("kind", KINDS)
def test_two_replicas_end_with_the_answers_of_a_fresh_process(databases, kind):
    with ExitStack() as stack:
        url = stack.enter_context(databases.fresh(kind, migrated=False))
        with ThreadPoolExecutor() as pool:
            servers = list(pool.map(stack.enter_context, [Server(url), Server(url)]))
        db = stack.enter_context(Database(url))
        acme = stack.enter_context(ServedSite.create(servers[1], "acme"))
        twin = stack.enter_context(acme.on(servers[0]))
        sites = [Site(servers, db, "default"), Site([twin, acme], acme.database(db), "acme")]
        actors = [actor for site in sites for actor in site.actors]
        with running(*actors), ThreadPoolExecutor() as pool:
            list(pool.map(Site.merge_and_retrain, sites))
        assert outcomes(*actors).keys() == {200}

        fresh = stack.enter_context(Server(url, "--no-worker"))
        for site, anew in zip(sites, [fresh, stack.enter_context(acme.on(fresh))], strict=True):
            site.check(anew)
