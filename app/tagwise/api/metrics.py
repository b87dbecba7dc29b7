"""One site's Prometheus metrics. No label holds a user's text or grows without bound."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import product
from operator import itemgetter
from pathlib import Path
from typing import get_args

import psutil
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from tagwise.api.item_uptake import ItemUptake
from tagwise.api.uptake import Uptake
from tagwise.core.items.queries import ItemAnswer
from tagwise.core.tags.queries import TagAnswer, TagQuery
from tagwise.records import JobKind, JobState, ModelInfo

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""Set before the serving processes start, it makes each keep its figures in files that any of them can add up."""

_STORE = "store"
"""Keeps the sites' figures apart in those files. It is never shown."""
_ITEM = itemgetter("item")
_BUCKETS = (0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self, store: str | None) -> None:
        self._store = store = store or ""
        self._registry = registry = CollectorRegistry()
        latency = Histogram(
            "tagwise_request_duration_seconds",
            "Time taken to answer.",
            [_STORE, "method", "route", "status"],
            buckets=_BUCKETS,
            registry=registry,
        )
        answers = Counter(
            "tagwise_answers", "Answers by granularity.", [_STORE, "kind", "granularity"], registry=registry
        )
        outcomes = Counter(
            "tagwise_suggested_tags",
            "Suggested tags, by whether the post that followed used them.",
            [_STORE, "outcome"],
            registry=registry,
        )
        recommended = Counter("tagwise_recommended_items", "Items in answers to users.", [_STORE], registry=registry)
        taken_up = Counter(
            "tagwise_recommended_items_taken",
            "Recommended items that their user then opened, or saved.",
            [_STORE, "outcome"],
            registry=registry,
        )
        self.lag = Gauge(
            "tagwise_follower_lag_seconds",
            "Time since the slowest serving process last knew that it was current.",
            [_STORE],
            multiprocess_mode="livemax",
            registry=registry,
        ).labels(store)
        # `labels` checks and locks on every call, which costs more than the count itself.
        self._latency, self._answers = cache(partial(latency.labels, store)), cache(partial(answers.labels, store))
        self._used, self._unused = outcomes.labels(store, "used"), outcomes.labels(store, "unused")
        self._recommended = recommended.labels(store)
        self._taken_up = {outcome: taken_up.labels(store, outcome) for outcome in ("opened", "saved")}
        self._uptake, self._item_uptake = Uptake(), ItemUptake()

    def request(self, method: str, route: str, status: int, seconds: float) -> None:
        self._latency(method, route, status).observe(seconds)

    def tags_served(self, query: TagQuery, answer: TagAnswer) -> None:
        self._answers("tags", answer["granularity"]).inc()
        # Completions follow what is being typed, so their use says little about the suggestions.
        if not query.prefix:
            self._uptake.suggested(query.user, query.item, [tag["tag"] for tag in answer["tags"]], time.monotonic())

    def items_served(self, user: str | None, answer: ItemAnswer) -> None:
        self._answers("items", answer["granularity"]).inc()
        if user is not None:
            self._recommended.inc(len(answer["items"]))
            self._item_uptake.recommended(user, map(_ITEM, answer["items"]), time.monotonic())

    def item_seen(self, user: str, item: str, outcome: str) -> None:
        if self._item_uptake.taken_up(user, item, outcome, time.monotonic()):
            self._taken_up[outcome].inc()

    def post_seen(self, user: str, item: str, tags: Sequence[str]) -> None:
        """Each process follows every post, so it does not matter which one made the suggestion."""
        used, unused = self._uptake.posted(user, item, tags, time.monotonic())
        self._used.inc(used)
        self._unused.inc(unused)

    def asleep(self) -> None:
        self.lag.set(0)
        self._uptake, self._item_uptake = Uptake(), ItemUptake()

    def render(self, model: ModelInfo | None, jobs: Mapping[tuple[str, str], int] | None) -> bytes:
        return generate_latest(_Collected([*_counted([self], {self._store: {}}), *_stored(model, jobs)]))


def render_all(sites: Sequence[Metrics], names: Mapping[str, str]) -> bytes:
    """`names` has the site of each store."""
    return generate_latest(_Collected(_counted(sites, {store: {"site": name} for store, name in names.items()})))


def _counted(sites: Sequence[Metrics], shown: Mapping[str, dict[str, str]]) -> list[Metric]:
    """The figures of the stores in `shown`, each with the labels that stand for it."""
    sources: list[Collector] = [site._registry for site in sites]
    if folder := os.environ.get(SHARED_FOLDER):
        _forget_dead_processes(Path(folder))
        sources = [multiprocess.MultiProcessCollector(None)]  # type: ignore[no-untyped-call]
    families: dict[str, Metric] = {}
    for family in (family for source in sources for family in source.collect()):
        samples, family.samples = family.samples, []
        kept = families.setdefault(family.name, family).samples
        for sample in samples:
            labels = dict(sample.labels)
            if (store := labels.pop(_STORE)) in shown:
                kept.append(sample._replace(labels=shown[store] | labels))
    return list(families.values())


class _Collected(Collector):
    def __init__(self, metrics: list[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


def _stored(model: ModelInfo | None, jobs: Mapping[tuple[str, str], int] | None) -> Iterator[Metric]:
    """What the database holds is the same for every process, so it is read and not added up."""
    if model:
        yield GaugeMetricFamily("tagwise_model", "The number of the model being served.", model.id)
        yield GaugeMetricFamily(
            "tagwise_model_age_seconds", "Time since it was trained.", time.time() - model.created_at
        )
    if jobs is not None:
        family = GaugeMetricFamily("tagwise_jobs", "Jobs in the kept history.", labels=["kind", "state"])
        for labels in product(get_args(JobKind), get_args(JobState)):
            family.add_metric(labels, jobs.get(labels, 0))
        yield family


def _forget_dead_processes(folder: Path) -> None:
    """A killed process cannot withdraw its own lag, which would stand as the worst for ever."""
    for file in folder.glob("gauge_live*.db"):
        if not psutil.pid_exists(int(file.stem.rpartition("_")[2])):
            file.unlink(missing_ok=True)
