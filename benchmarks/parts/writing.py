"""Single posts beside predictions, a merge beside start-up, and what the heaviest requests cost everybody else."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np

from benchmarks.databases import Site
from benchmarks.load import Stopwatch, repeating, throughput
from benchmarks.traffic import Request, predictions, visits
from tagwise import limits
from tests.support.servers import Server

CONNECTIONS = 64
WRITERS = [f"/users/benchmark-writer-{number}" for number in range(CONNECTIONS)]
NEW_POSTS_A_SECOND = 20_000
"""More than a server takes, so that none is sent twice."""


def writes(site: Site, seconds: int) -> dict:
    site.ensure_trained()
    some = visits(site.data, NEW_POSTS_A_SECOND * seconds)
    posts = [
        Request("POST", f"{WRITERS[number % CONNECTIONS]}/posts", {"item": item, "tags": visit.tags})
        for number, visit in enumerate(some)
        for item in [visit.item if number % 4 else f"https://new.example.org/{number}"]
    ]
    second, first = (site.data.names["tags"][tag] for tag in np.argsort(site.data.corpus.tags.getnnz(0))[-2:])
    start = time.perf_counter()
    with Server(site.url, "--no-worker") as server:
        figures = {"startup_seconds": time.perf_counter() - start}
        merge = server.client.post("/admin/tags/merge", json={"tags": [first], "into": second}).raise_for_status()
        undo = server.client.delete(f"/admin/tags/merges/{merge.json()['id']}").raise_for_status()
        figures |= {"merge_seconds": merge.elapsed.total_seconds(), "undo_seconds": undo.elapsed.total_seconds()}
        try:
            for name, requests in (("predictions", predictions(some)), ("posts", posts)):
                figures[f"{name}_per_second"] = throughput(server.url, requests, seconds, CONNECTIONS)
        finally:
            for home in WRITERS:
                server.client.delete(home)
    return figures


def export(site: Site) -> dict:
    site.ensure_imported()
    return site.run("export")


def heavy(site: Site, _seconds: int) -> dict:
    """The longest wait of another user's prediction and of their write, beside each request."""
    site.ensure_trained()
    asked = repeating(predictions(visits(site.data, 1000)))
    written = (
        Request("POST", f"{WRITERS[1]}/posts", {"item": f"light-{n}", "tags": ["light"]}).encoded() for n in count()
    )
    timed = {}
    with Server(site.url, "--no-worker") as server, ThreadPoolExecutor(3) as threads:
        try:
            for name, request in _heaviest():
                sent = threads.submit(_slowest, server.url, iter([request.encoded()]), lambda: True)
                others = [threads.submit(_slowest, server.url, each, sent.done) for each in (asked, written)]
                waits = (future.result() for future in (sent, *others))
                timed[name] = dict(zip(("seconds", "prediction_seconds", "write_seconds"), waits, strict=True))
        finally:
            for home in WRITERS[:2]:
                server.client.delete(home)
    return {"timed": timed}


def _slowest(url: str, requests: Iterator[bytes], is_over: Callable[[], bool]) -> float:
    with Stopwatch(url, timeout=1200) as stopwatch:
        slowest = stopwatch.time(next(requests))
        while not is_over():
            time.sleep(0.02)
            slowest = max(slowest, stopwatch.time(next(requests)))
    return slowest


def _heaviest() -> Iterator[tuple[str, Request]]:
    home, most = WRITERS[0], limits.MAX_TAGS_PER_POST
    words = [f"ﷺ{'é' * 30}{n}" for n in range(limits.MAX_FILTER_ENTRIES)]
    yield "A full deny list, not in ASCII", Request("POST", f"{home}/tags/predict", {"deny": words})
    new = [
        {"item": f"heavy-{n}", "tags": [f"new-{n}-{k}" for k in range(most)]}
        for n in range(limits.MAX_BATCH_TAGGINGS // most)
    ]
    yield "A full batch of new tags", Request("POST", f"{home}/posts/batch", {"posts": new})
    library = [
        {"item": f"https://heavy.example.org/{n}", "title": f"Page {n}", "tags": [f"t{n % k}" for k in (7, 97, 9973)]}
        for n in range(limits.MAX_REPLACE)
    ]
    yield "A full replace", Request("PUT", f"{home}/posts", {"posts": library})
    yield "Erasing that user", Request("DELETE", home)
