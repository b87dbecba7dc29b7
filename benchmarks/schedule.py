"""The parts of a run, in their order. A part that fails does not stop the others."""

import os
import sys
import time
import traceback
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.databases import KeptPostgres, Site
from benchmarks.datasets import DataSet
from benchmarks.parts.commands import commands, evaluate
from benchmarks.parts.connecting import connect
from benchmarks.parts.fitting import als, mining
from benchmarks.parts.retraining import retrain
from benchmarks.parts.routes import routes
from benchmarks.parts.serving import serve
from benchmarks.parts.writing import export, heavy, writes
from benchmarks.peers.copying import bare_copy
from benchmarks.results import Results
from tests.support.postgres import free_port
from tests.support.servers import tagwise

OF_DATA = {"sizes": DataSet.sizes, "mining": mining, "als": als}
OF_SITE = {
    "import": Site.load,
    "copy": bare_copy,
    "export": export,
    "train": Site.train,
    "quick": Site.train_quickly,
    "commands": commands,
    "connect": connect,
    "evaluate": evaluate,
}
OVER_HTTP = {"serve": serve, "retrain": retrain, "routes": routes, "writes": writes, "heavy": heavy}
PARTS = (*OF_DATA, *OF_SITE, *OVER_HTTP)


def measure(
    names: list[str], servers: list[KeptPostgres | None], parts: list[str], seconds: int, work: Path, results: Results
) -> list[str]:
    """Record the figures of the parts, and return the names of those that failed."""
    if {"train", "quick", "commands", "connect", "evaluate", *OVER_HTTP} & set(parts):
        # Compiling happens once after an install, so no measurement should pay for it.
        _say("Compiling the numba kernels and Python's bytecode")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        if (demo := tagwise(None, "demo", "--check", "--port", free_port())).returncode:
            sys.exit(demo.stderr)
    failures = []
    for name in names:
        _say(f"Preparing {name}")
        for place, run in _steps(DataSet.prepare(name, work), servers, seconds):
            if place[-1] not in (*parts, "sizes"):
                continue
            start, figures = time.monotonic(), None
            try:
                figures = run()
            except Exception:
                traceback.print_exc()
                failures.append(" ".join(place))
            results.record(place, figures)
            _say(f"{' '.join(place)}: {'done' if figures else 'FAILED'} after {time.monotonic() - start:.0f} s")
    return failures


def _steps(data: DataSet, servers: list[KeptPostgres | None], seconds: int) -> Iterator[tuple[tuple, partial]]:
    for part, function in OF_DATA.items():
        yield (data.name, part), partial(function, data)
    for site in (Site(data, server) for server in servers):
        for part, function in OF_SITE.items():
            if part != "copy" or site.postgres:
                yield (data.name, site.kind, part), partial(function, site)
        for part, function in OVER_HTTP.items():
            yield (data.name, site.kind, part), partial(function, site, seconds)


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
