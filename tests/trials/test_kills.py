"""SIGKILL for the server, the trainer and the importer at random moments, while clients write to two sites."""

import itertools
import random
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress

import psutil

from tagwise.storage import model_rows
from tests.support.servers import COMMAND, Server, environment
from tests.support.sites import ServedSite
from tests.support.stored import query
from tests.support.waiting import eventually
from tests.trials.load import Writer, outcomes, running
from tests.trials.support import LONG, SEED, assert_no_secret, finished, ok, populate, retrain

KILLS = 50 if LONG else 3
"""On each database."""
FILE_POSTS = 1500
SETTINGS = {"job_lease_seconds": 5 if LONG else 2}


class Killer:
    """Each `kill_` method says whether the signal hit. Its clock starts when the victim's real work does."""

    def __init__(self, server, db, url, folder):
        self.server, self.http, self.db, self.folder = server, server.client, db, folder
        self.environment = environment(url, site=db.site, **SETTINGS) | {"TMPDIR": str(folder)}
        self.random = random.Random(SEED)
        self.files = itertools.count()
        self.imported = {}
        self.seconds = {}
        self.sites = [db]

    def kill_server(self):
        job = ok(self.http.post("/admin/retrain"))
        eventually(lambda: self._state(job) != "queued")
        time.sleep(self.random.uniform(0, 2))
        children = psutil.Process(self.server.process.pid).children(recursive=True)
        self.server.kill()
        eventually(lambda: not any(map(_alive, children)))
        self.server.start()
        return True

    def kill_trainer(self):
        self.wait_until_idle()
        # Saving is a small part of a run, and the part that could leave half a model.
        table = self.random.choice(["jobs", "models"])
        rows = f"SELECT max(id) FROM {table}"
        before = query(self.db, rows)
        return self._run(["train"], table, lambda: query(self.db, rows) != before)

    def kill_importer(self):
        user, path = self._file()
        before = set(self.folder.iterdir())
        hit = self._run(["import", path], "import", lambda: set(self.folder.iterdir()) - before)
        self.imported[user] = not hit
        return hit

    def kill_upload(self):
        self.wait_until_idle()
        user, path = self._file()
        job = ok(self.http.post("/admin/imports", content=path.read_bytes()))
        eventually(lambda: self._state(job) != "queued")
        eventually(lambda: self._stage(job) != "Starting")
        window = self.seconds.get("upload", 0.2)
        time.sleep(self.random.uniform(0, window))
        for child in psutil.Process(self.server.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                child.kill()
        job = finished(self.http, job)
        assert (job["state"], job["result"]["posts_added"]) == ("succeeded", FILE_POSTS), job
        self.imported[user] = True
        hit = job["attempts"] > 1
        self.seconds["upload"] = window * (1.3 if hit else 0.5)
        return hit

    def check(self, arrays):
        counts = """SELECT name, count(DISTINCT post_id), count(*) FROM users JOIN posts ON user_id = users.id
            JOIN taggings ON post_id = posts.id WHERE name LIKE 'file-%' GROUP BY name"""
        found = {user: sizes for user, *sizes in query(self.db, counts)}
        for user, acknowledged in self.imported.items():
            assert user in found or not acknowledged
            assert found.get(user) in (None, [FILE_POSTS, 2 * FILE_POSTS])
            ok(self.http.delete(f"/users/{user}"))
        self.imported.clear()
        # A model's arrays are the last of it to be written.
        assert all(names == arrays for names in ready_models(self.db))

    def _run(self, arguments, work, begun):
        with subprocess.Popen([COMMAND, *arguments], env=self.environment, stdout=subprocess.DEVNULL) as process:
            eventually(lambda: begun() or process.poll() is not None, timeout=600)
            began = time.monotonic()
            with suppress(subprocess.TimeoutExpired):
                process.wait(self.random.uniform(0, self.seconds.get(work, 0.3)))
                self.seconds[work] = time.monotonic() - began
            process.kill()
        assert process.returncode in (0, -signal.SIGKILL)
        if process.returncode:
            # The window grows until a victim outruns it, so that it spans the whole work on any machine.
            self.seconds[work] = 2 * self.seconds.get(work, 0.3)
        return process.returncode != 0

    def _file(self):
        user = f"file-{next(self.files)}"
        rows = (f"{user},{user}/{n},{tag}{n % 9},\n" for n in range(FILE_POSTS) for tag in "xy")
        path = self.folder / "posts.csv"
        path.write_text("user,item,tag,timestamp\n" + "".join(rows))
        return user, path

    def _state(self, job):
        return ok(self.http.get(f"/admin/jobs/{job['id']}"))["state"]

    def _stage(self, job):
        return ok(self.http.get(f"/admin/jobs/{job['id']}"))["stage"]

    def wait_until_idle(self):
        unfinished = "SELECT id FROM jobs WHERE finished_at IS NULL"
        eventually(lambda: not any(query(db, unfinished) for db in self.sites), timeout=600)


def _alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def ready_models(db):
    """The names of the arrays of each model that could be served."""
    with db.snapshot() as connection:
        numbers = connection.exec_driver_sql("SELECT id FROM models WHERE state = 'ready'").scalars().all()
        return [set(model_rows.read_model(connection, number, {}).arrays) for number in numbers]


def test_kills_lose_no_write_and_leave_no_half_import_half_model_or_stuck_job(database_url, db, tmp_path):
    with Server(database_url, **SETTINGS) as server, ServedSite.create(server, "acme") as acme:
        sites, hits = {acme: acme.database(db), server: db}, Counter()
        for site in sites:
            populate(site.client)
            retrain(site.client)
        (arrays,) = ready_models(db)
        killers = [Killer(site, own, database_url, tmp_path) for site, own in sites.items()]
        for killer in killers:
            killer.sites = list(sites.values())
        # An importer runs while the job that the last kill orphaned is run again. Each kill meets each site in turn.
        slow = itertools.cycle([Killer.kill_server, Killer.kill_trainer, Killer.kill_upload])
        turns = zip(itertools.cycle(killers), slow)
        kills = ((killer, kill) for killer, first in turns for kill in (first, Killer.kill_importer))
        writers = [Writer(site, f"writer-{n}") for n, site in enumerate(sites)]
        with running(*writers):
            while hits.total() < KILLS:
                killer, kill = next(kills)
                hits[kill.__name__] += kill(killer)
                killer.check(arrays)
            killer.wait_until_idle()
        assert outcomes(*writers).keys() <= {200, 503, None}
        again = halves = 0
        for writer, own in zip(writers, sites.values(), strict=True):
            writer.check(writer.server.client)
            assert query(own, "SELECT name FROM users WHERE name LIKE 'writer-%'") == [(writer.name,)]
            assert query(own, "SELECT * FROM jobs WHERE state != 'succeeded'") == []
            assert query(own, "SELECT count(*) FROM uploads") == [(0,)]
            activated = query(own, "SELECT count(*) FROM models WHERE activated_at IS NOT NULL")
            assert activated == query(own, "SELECT count(*) FROM jobs WHERE kind = 'train'")
            again += query(own, "SELECT count(*) FROM jobs WHERE attempts > 1")[0][0]
            halves += query(own, "SELECT count(*) FROM models WHERE activated_at IS NULL")[0][0]
        assert_no_secret(server.output(), database_url)
        assert acme.key not in server.output()
        print(f"\n{dict(hits)}, replies {dict(outcomes(*writers))}, {again} jobs run again, {halves} models cut short")
