"""Prometheus metrics. Every label comes from a fixed set, so none holds a user's text or grows without bound."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from tagwise.api.uptake import Uptake
from tagwise.core.items.queries import ItemAnswer
from tagwise.core.tags.queries import TagAnswer, TagQuery
from tagwise.records import JobKind, JobState, ModelInfo

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""Set before the serving processes start, it makes each keep its figures in files that any of them can add up."""

_BUCKETS = (0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        latency = Histogram(
            "tagwise_request_duration_seconds",
            "Time taken to answer.",
            ["method", "route", "status"],
            buckets=_BUCKETS,
            registry=registry,
        )
        answers = Counter("tagwise_answers", "Answers by granularity.", ["kind", "granularity"], registry=registry)
        outcomes = Counter(
            "tagwise_suggested_tags",
            "Suggested tags, by whether the post that followed used them.",
            ["outcome"],
            registry=registry,
        )
        self.lag = Gauge(
            "tagwise_follower_lag_seconds",
            "Time since the slowest serving process last knew that it was current.",
            multiprocess_mode="livemax",
            registry=registry,
        )
        # `labels` checks and locks on every call, which costs more than the count itself.
        self._latency, self._answers = cache(latency.labels), cache(answers.labels)
        self._used, self._unused = outcomes.labels("used"), outcomes.labels("unused")
        self._uptake = Uptake()

    def request(self, method: str, route: str, status: int, seconds: float) -> None:
        self._latency(method, route, status).observe(seconds)

    def tags_served(self, query: TagQuery, answer: TagAnswer) -> None:
        self._answers("tags", answer["granularity"]).inc()
        # Completions follow what is being typed, so their use says little about the suggestions.
        if not query.prefix:
            self._uptake.suggested(query.user, query.item, [tag["tag"] for tag in answer["tags"]], time.monotonic())

    def items_served(self, answer: ItemAnswer) -> None:
        self._answers("items", answer["granularity"]).inc()

    def post_seen(self, user: str, item: str, tags: Sequence[str]) -> None:
        """Each process follows every post, so it does not matter which one made the suggestion."""
        used, unused = self._uptake.posted(user, item, tags, time.monotonic())
        self._used.inc(used)
        self._unused.inc(unused)

    def render(self, model: ModelInfo | None, jobs: Mapping[tuple[str, str], int] | None) -> bytes:
        counted: Collector = self._registry
        if folder := os.environ.get(SHARED_FOLDER):
            _forget_dead_processes(Path(folder))
            counted = multiprocess.MultiProcessCollector(None)  # type: ignore[no-untyped-call]
        return generate_latest(_Collected([*counted.collect(), *_stored(model, jobs)]))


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
        try:
            os.kill(int(file.stem.rpartition("_")[2]), 0)
        except ProcessLookupError:
            file.unlink(missing_ok=True)
