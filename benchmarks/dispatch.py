"""What the gateway's direct dispatch gains over FastAPI's own routing: `python -m benchmarks.dispatch`."""

import statistics
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks.databases import Site
from benchmarks.datasets import DataSet
from benchmarks.load import throughput
from benchmarks.parts.serving import MAIN_ROUTES
from benchmarks.processes import module_command
from benchmarks.traffic import visits
from tests.support.servers import Server

ROUNDS = 3


def serve_plainly() -> None:
    """`tagwise serve`, with every route left to FastAPI."""
    from tagwise.api.app import all_routes
    from tagwise.cli.main import main

    for route in all_routes():
        route.rule = replace(route.rule, direct=None)
    main()


def per_processor_second(server: Server, requests: list) -> float:
    """Requests for each second of the server's own processor time, which other load disturbs least."""
    process = psutil.Process(server.process.pid)
    before = sum(process.cpu_times()[:2])
    return throughput(server.url, requests, 1) / (sum(process.cpu_times()[:2]) - before)


def compare(data: str) -> None:
    with ExitStack() as stack:
        site = Site(DataSet.prepare(data, Path(stack.enter_context(tempfile.TemporaryDirectory()))), None)
        site.ensure_trained()
        direct, plain = Server(site.url, "--no-worker"), Server(site.url, "--no-worker")
        plain.command = module_command("benchmarks.dispatch", *plain.command[1:])
        servers = [stack.enter_context(server) for server in (direct, plain)]
        for route, requests_of in MAIN_ROUTES.items():
            requests = requests_of(visits(site.data))
            rounds = [[per_processor_second(server, requests) for server in servers] for _ in range(ROUNDS)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            print(f"{route}: {ours:,.0f} a second directly, {theirs:,.0f} through FastAPI, {ours / theirs:.2f} times")


if __name__ == "__main__":
    if sys.argv[1:2] == ["serve"]:
        serve_plainly()
    else:
        compare(sys.argv[1] if sys.argv[1:] else "200k")
