"""`tagwise connect` on a library of generated posts, against the tests' small hosts, which answer almost at once."""

import threading
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import httpx

from benchmarks.databases import Site
from benchmarks.processes import memory_mb, running, timed
from benchmarks.traffic import visits
from tests.support.hosts import SERVERS
from tests.support.hosts.server import TOKEN
from tests.support.postgres import free_port
from tests.support.servers import ADMIN_KEY, COMMAND, Server, environment
from tests.support.waiting import eventually

BOOKMARKS, UNTAGGED, EVENTS = 5000, 400, 11
# With no threshold every untagged bookmark is written, whatever the scores on this data.
WRITE = "--write", "--min-score", "0"


def connect(site: Site) -> dict:
    """A person's library is small whatever the data set is, so it gets a database of its own."""
    pages = [(visit.title or " ".join(visit.tags), visit.tags) for visit in visits(site.data, BOOKMARKS + EVENTS)]
    library, figures = pages[:BOOKMARKS], {}
    with _database(site) as url, _host("linkding", library) as host:
        figures |= _passes("connect", host, environment(url, host_token=TOKEN, auto_retrain=True))
    with _database(site) as url, _host("linkding", library) as host, Server(url, auto_retrain=True) as server:
        variables = environment(None, host_token=TOKEN, service=server.url, key=ADMIN_KEY)
        figures |= _passes("connect --service", host, variables)
    with _database(site) as url, _host("karakeep", library) as host:
        figures["connect --listen (from a webhook to its tags)"] = _webhook(host, url, pages[BOOKMARKS:])
    return {"timed": figures}


def _passes(name: str, host, variables: dict[str, str]) -> dict:
    runs = {
        f"{name} (first preview, {BOOKMARKS:,} bookmarks)": (),
        f"{name} --write ({UNTAGGED} bookmarks)": WRITE,
        f"{name} --write (nothing new)": WRITE,
        f"{name} --undo": ("--undo",),
    }
    command = [COMMAND, "connect", "linkding", host.url, "--user", "me"]
    figures = {label: timed([*command, *options], variables) for label, options in runs.items()}
    if len(host.writes()) < UNTAGGED:
        raise RuntimeError(f"{name} made only {len(host.writes())} writes")
    return figures


def _webhook(host, url: str, pages: list) -> dict:
    port, written, seconds = free_port(), threading.Event(), []
    command = [COMMAND, "connect", "karakeep", host.url, "--user", "me", *WRITE, "--listen", str(port)]
    variables = environment(url, host_token=TOKEN, webhook_token=TOKEN, auto_retrain=True)
    with running(command, env=variables, stdout=DEVNULL, stderr=DEVNULL) as process, httpx.Client() as http:
        eventually(lambda: process.poll() is not None or len(host.writes()) >= UNTAGGED, timeout=600)
        host.interfere = lambda request: written.set() if request.method == "POST" else None
        for number, (title, _) in enumerate(pages):
            time.sleep(0.5)
            written.clear()
            start, saved = time.perf_counter(), host.add(f"https://new.example.org/{number}", title)
            event, headers = {"bookmarkId": f"b{saved.id}"}, {"Authorization": f"Bearer {TOKEN}"}
            http.post(f"http://127.0.0.1:{port}", json=event, headers=headers).raise_for_status()
            if not written.wait(60):
                raise TimeoutError("a webhook got no tags")
            seconds.append(time.perf_counter() - start)
        return {"seconds": median(seconds), "peak_mb": memory_mb(process.pid, "VmHWM")}


@contextmanager
def _host(kind: str, pages: list):
    with SERVERS[kind]() as host:
        for number, (title, tags) in enumerate(pages):
            host.add(f"https://library.example.org/{number}", title, tags if number < len(pages) - UNTAGGED else [])
        yield host


@contextmanager
def _database(site: Site):
    with TemporaryDirectory(dir=site.data.folder) as folder:
        yield site.postgres.recreate("connector") if site.postgres else f"sqlite:///{Path(folder, 'tagwise.db')}"
