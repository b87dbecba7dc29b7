"""The project's speed and memory targets, each with the figures that decide it."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.datasets import generated_size
from benchmarks.results import Results

ROUTES = {"predict": "Tag prediction", "recommend": "70 recommendations"}


class Comparison(NamedTuple):
    work: str
    ours: float | None
    beside: str
    theirs: float | None
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    """Bounds on ours / theirs. With neither, this size of data has no target."""

    @property
    def met(self) -> bool | None:
        if self.at_least is self.at_most is None:
            return None
        return (self.at_least or 0) <= self.ours / self.theirs <= (self.at_most or float("inf"))


def comparisons(results: Results, data: str, database: str | None) -> list[Comparison]:
    """Those of one data set in one database, or with None those that need no database."""
    found = _of_site(results, data, database) if database else _of_mining(results, data)
    return [comparison for comparison in found if comparison.ours and comparison.theirs]


def _of_mining(results: Results, data: str) -> Iterator[Comparison]:
    ours, theirs = results.get(data, "mining", "seconds"), results.get(data, "mining", "peer_seconds")
    yield Comparison("Rule mining", ours, "pyfim", theirs, "s", at_most={"1m": 0.5}.get(data))


def _of_site(results: Results, data: str, database: str) -> Iterator[Comparison]:
    def figure(*place, of=data):
        return results.get(of, database, *place)

    size = data if generated_size(data) else "real"
    floors = {
        "predict": {},
        "recommend": {"real": 1.2, "1m": 4, "10m": 5},
        "known": {"real": 0.35, "1m": 0.3, "10m": 0.25},
    }
    timed = ROUTES | {"known": "Tag prediction with no new text"}
    for (route, work), peer in zip(timed.items(), ("empty route", "implicit ALS", "empty route"), strict=True):
        ours, theirs = (figure("serve", route, who, "per_second") for who in ("ours", "peer"))
        yield Comparison(work, ours, peer, theirs, "/s", at_least=floors[route].get(size))

    for route, work in ROUTES.items():
        median = figure("serve", route, "ours", "p50_ms")
        for who, label in (("ours", ""), ("heaviest", ", heaviest users")):
            slow = figure("serve", route, who, "p99_ms")
            yield Comparison(f"{work}, p99{label}", slow, "usual median", median, "ms", at_most=5)
        median = figure("retrain", "before", route, "p50_ms")
        for phase, label in (("training", "a retrain"), ("swap", "a swap")):
            slow = figure("retrain", phase, route, "p99_ms")
            yield Comparison(f"{work}, p99 in {label}", slow, "usual median", median, "ms", at_most=5)

    peers = results.get(data, "mining", "peer_seconds"), results.get(data, "als", "seconds")
    both = sum(peers) if all(peers) else None
    most = {"real": 3, "1m": 0.5, "10m": 0.5}.get(size)
    for part, work in (("train", "Training"), ("quick", "Training that keeps the blends")):
        yield Comparison(work, figure(part, "seconds"), "pyfim + ALS", both, "s", at_most=most)
    if size == "real":
        yield Comparison("Memory, training peak", figure("train", "peak_mb"), "budget", 700, "MB", at_most=1)
    copying = figure("copy", "seconds")
    yield Comparison("CSV import", figure("import", "seconds"), "COPY + index", copying, "s", at_most=4)
    yield Comparison("Export", figure("export", "seconds"), "import", figure("import", "seconds"), "s", at_most=1)

    posts, predictions = (figure("writes", f"{what}_per_second") for what in ("posts", "predictions"))
    yield Comparison("Single posts, 64 connections", posts, "predictions", predictions, "/s", at_least=0.4)
    for step, work in (("merge", "Merging the commonest tag"), ("undo", "Undoing that")):
        ours, startup = figure("writes", f"{step}_seconds"), figure("writes", "startup_seconds")
        yield Comparison(work, ours, "start-up", startup, "s", at_most=0.1)
    for what, budget in (("prediction", 0.3), ("write", 3)):
        waits = [each[f"{what}_seconds"] for each in (figure("heavy", "timed") or {}).values()]
        work = f"Slowest {what} beside a heavy request"
        yield Comparison(work, max(waits, default=None), "budget", budget, "s", at_most=1)

    if data == "10m":
        yield Comparison("Memory, serving", figure("serve", "memory_mb"), "budget", 1300, "MB", at_most=1)
        yield Comparison("Memory, swap peak", figure("retrain", "peak_mb"), "budget", 2000, "MB", at_most=1)
        yield Comparison("Memory, training peak", figure("train", "peak_mb"), "budget", 6000, "MB", at_most=1)
        growth = {
            "import memory": (("import", "peak_mb"), "MB", None),
            "training": (("train", "seconds"), "s", 12),
            "start-up": (("serve", "startup_seconds"), "s", 12),
            "median prediction": (("serve", "predict", "ours", "p50_ms"), "ms", 2),
            "median recommendation": (("serve", "recommend", "ours", "p50_ms"), "ms", 2),
        }
        for work, (place, unit, most) in growth.items():
            yield Comparison(f"Growth, {work}", figure(*place), "at 1m", figure(*place, of="1m"), unit, at_most=most)
