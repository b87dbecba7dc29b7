"""Two servers, each with a worker, that start at the same moment on an empty database."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import pairwise

import pytest

from tagwise.storage.database import Database
from tests.support.databases import KINDS
from tests.support.servers import Server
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


@pytest.mark.parametrize("kind", KINDS)
def test_two_replicas_end_with_the_answers_of_a_fresh_process(databases, kind):
    with ExitStack() as stack:
        url = stack.enter_context(databases.fresh(kind, migrated=False))
        with ThreadPoolExecutor() as pool:
            servers = list(pool.map(stack.enter_context, [Server(url), Server(url)]))
        populate(servers[0].client)
        writers = [Writer(server, f"writer-{n}") for n, server in enumerate(servers)]
        others = [
            role(server, f"{role.__name__}-{n}") for n, server in enumerate(servers) for role in (Meddler, Reader)
        ]
        sources = iter(random.Random(SEED).sample(TAGS[1:12], 11))
        with running(*writers, *others):
            for _ in range(ROUNDS):
                jobs = []
                for http in (server.client for server in servers):
                    ok(http.post("/admin/tags/merge", json={"tags": [next(sources)], "into": TAGS[0]}))
                    jobs.append(job := ok(http.post("/admin/retrain")))
                    # A request joins a job that is still queued.
                    eventually(lambda: ok(http.get(f"/admin/jobs/{job['id']}"))["state"] != "queued")  # noqa: B023
                assert [finished(http, job)["state"] for job in jobs] == ["succeeded"] * 2
        assert outcomes(*writers, *others).keys() == {200}

        db = stack.enter_context(Database(url))
        runs = query(db, "SELECT started_at, finished_at, attempts FROM jobs ORDER BY id")
        assert [attempts for *_, attempts in runs] == [1] * 2 * ROUNDS
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(runs))
        assert query(db, "SELECT count(*) FROM state") == [(1,)]

        users = [*USERS, "writer-0", "stranger"]
        expected = answers(stack.enter_context(Server(url, "--no-worker")).client, users)
        for server, writer in zip(servers, reversed(writers), strict=True):
            writer.check(server.client)
            # Reading a job that has succeeded waits for the process to catch up.
            finished(server.client, jobs[-1])
            assert answers(server.client, users) == expected
