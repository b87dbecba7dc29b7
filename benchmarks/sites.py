"""What many small sites cost one serving process: `python -m benchmarks.sites`.

One generated site is imported, trained and backed up, and then restored under every name. The server shares nothing
between sites, so copies cost what different sites of that size would.
"""

import json
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import numpy as np
import psutil
import typer

from benchmarks.processes import memory_mb
from tagwise.sample.bookmarks import generate_sample
from tagwise.services.backups import restore
from tagwise.services.keys import create_key
from tagwise.services.opening import open_installation, open_site
from tagwise.settings import Settings, load_settings
from tests.api.support import bearer, sample_posts
from tests.support.postgres import Postgres
from tests.support.servers import Server, tagwise

IDLE_SECONDS = 5
ENCODER = os.environ.get("TAGWISE_ENCODER") or Settings.model_fields["encoder"].default


def make_sites(url: str, folder: Path, sites: int, posts: int) -> list[str]:
    """Each site's key."""
    sample = sample_posts(generate_sample(users=max(20, posts // 30)))[-posts:]
    (folder / "posts.jsonl").write_text("\n".join(map(json.dumps, sample)))
    for command in ("import", folder / "posts.jsonl"), ("train",), ("backup", folder / "site.zip"):
        if (done := tagwise(f"sqlite:///{folder}/first.db", *command, encoder=ENCODER)).returncode:
            sys.exit(done.stderr)
    settings, keys = load_settings(database_url=url), []
    with open_installation(settings) as db:
        for name in (f"site-{number}" for number in range(sites)):
            restore(db, settings, folder / "site.zip", lambda *_: None, rename=name)
            keys.append(create_key(open_site(db, settings, name), "write")[1])
    return keys


def connections(process: psutil.Process, postgres: Postgres | None) -> int:
    if postgres:
        return sum(bool(each.raddr) and each.raddr.port == postgres.port for each in process.net_connections("tcp"))
    return sum(file.path.endswith(".db") for file in process.open_files())


def measure(url: str, keys: list[str], postgres: Postgres | None, budget: float | None) -> dict[str, float]:
    with Server(url, encoder=ENCODER, access_log=False, sites_memory_mb=budget) as server:
        http, process, most = server.client, psutil.Process(server.process.pid), 0

        def timed(key: str, path: str, body: dict) -> float:
            began = time.perf_counter()
            http.post(f"/users/user-001/{path}", json=body, headers=bearer(key)).raise_for_status()
            return 1000 * (time.perf_counter() - began)

        while http.get("/admin/status").json().get("encoder", {}).get("state") == "loading":
            time.sleep(0.2)
        empty, question = memory_mb(process.pid), {"title": "Profiling a Python web service"}
        first, awake, writes = [], [], []
        for key in keys:
            first.append(timed(key, "tags/predict", question))
            awake.append(timed(key, "tags/predict", question))
            timed(key, "recommendations", {})
            writes.append(timed(key, "posts", {"item": "https://example.org/new", "tags": ["python"]} | question))
            most = max(most, connections(process, postgres))
        # The worker first looks at each site that was written to.
        time.sleep(IDLE_SECONDS + len(keys) / 50)
        before = sum(process.cpu_times()[:2])
        time.sleep(IDLE_SECONDS)
        return {
            "Sites awake at the end": sum(site["awake"] for site in http.get("/admin/sites").json()["sites"]),
            "Memory with no site, MB": empty,
            "Peak memory, MB": memory_mb(process.pid, "VmHWM"),
            "Most connections": most,
            "Threads": process.num_threads(),
            "A sleeping site's first answer, median ms": np.median(first),
            "A sleeping site's first answer, p99 ms": np.percentile(first, 99),
            "An awake site's answer, median ms": np.median(awake),
            "A write, median ms": np.median(writes),
            "Processor use when idle, % of a core": 100 * (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS,
        }


def main(
    sites: int = 1000,
    posts: int = 1000,
    database: Annotated[list[str] | None, typer.Option(help="sqlite or postgresql. Both unless given.")] = None,
    budget: Annotated[float | None, typer.Option(help="TAGWISE_SITES_MEMORY_MB, if not its default.")] = None,
) -> None:
    """Print a Markdown table. The targets for 1,000 sites of 1,000 posts are 1,500 MB, 20 connections and 300 ms."""
    columns = {}
    for kind in database or ["postgresql", "sqlite"]:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tagwise-bench-")))
            postgres = stack.enter_context(Postgres(durable=True)) if kind == "postgresql" else None
            url = postgres.create("sites") if postgres else f"sqlite:///{folder}/tagwise.db"
            print(f"Making {sites:,} sites on {kind}", file=sys.stderr)
            columns[kind] = measure(url, make_sites(url, folder, sites, posts), postgres, budget)
    print(f"| {sites:,} sites of {posts:,} posts | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(f'{round(column[name], 1):,g}' for column in columns.values())} |")


if __name__ == "__main__":
    typer.run(main)
