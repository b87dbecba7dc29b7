import csv
import shutil
from collections import Counter

import pytest

from benchmarks import tables
from benchmarks.databases import Site
from benchmarks.datasets import DataSet
from benchmarks.generating import generate
from benchmarks.load import latency, throughput
from benchmarks.parts.routes import routes
from benchmarks.results import Results
from benchmarks.targets import comparisons
from benchmarks.traffic import get, predictions, visits
from tests.support.servers import Server


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return DataSet.prepare("10k", tmp_path_factory.mktemp("benchmarks"))


def test_generated_data_is_seeded_skewed_and_free_of_repeats(data, tmp_path):
    generate(tmp_path, 10_000)
    assert [(tmp_path / file.name).read_bytes() for file in data.files] == [file.read_bytes() for file in data.files]
    with open(tmp_path / "taggings.csv") as file:
        rows = [(row["user"], row["item"], row["tag"]) for row in csv.DictReader(file)]
    assert 8000 < len(rows) == len(set(rows)) == data.sizes()["taggings"] <= 10_000
    activity = sorted(Counter(user for user, _, _ in rows).values())
    assert activity[-1] > 10 * activity[len(activity) // 2]
    assert all(data.names["titles"])


def test_every_route_is_timed(data):
    site = Site(data, None)
    site.train()
    site.train()  # A rollback needs two models.
    assert routes(site, seconds=0)["not_timed"] == []


@pytest.mark.skipif(not shutil.which("wrk"), reason="wrk is not installed")
def test_failed_requests_give_no_figure(data, sqlite_url):
    requests = predictions(visits(data, 20))
    with Server(sqlite_url, "--no-worker") as server:
        assert throughput(server.url, requests, 1) > 0
        with pytest.raises(RuntimeError, match="failed"):
            throughput(server.url, [get("/nowhere"), *requests, get("/nowhere")], 1)
        with pytest.raises(RuntimeError, match="404"):
            latency(server.url, [get("/nowhere")], 0)


def test_the_report_judges_what_was_measured_and_nothing_else(tmp_path):
    first = Results(tmp_path / "figures.json")
    first.record(("1m", "postgresql", "import"), {"seconds": 5.0})
    first.record(("1m", "postgresql", "copy"), {"seconds": 1.0})
    first.record(("1m", "postgresql", "train"), {"seconds": 2.0})
    results = Results(first.path)
    results.record(("10m", "postgresql", "train"), {"seconds": 20.0})

    def verdicts(size):
        return {each.work: each.met for each in comparisons(results, size, "postgresql")}

    assert verdicts("1m") == {"CSV import": False}
    assert verdicts("10m") == {"Growth, training": True}
    assert "| CSV import | 5 s | COPY + index: 1 s | 5× | ≤ 4× | **no** |" in tables.report(results)
    results.record(("10m", "postgresql", "train"), None)
    assert verdicts("10m") == {}
