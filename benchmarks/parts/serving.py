"""The two main routes beside their peers, with the server's start-up time and memory."""

import contextlib
import os
import time
from functools import partial

import httpx

from benchmarks.databases import Site
from benchmarks.datasets import DataSet
from benchmarks.load import latency, throughput_in_turns
from benchmarks.parts.fitting import als
from benchmarks.processes import memory_mb, module_command, running
from benchmarks.traffic import predictions, recommendations, visits
from tests.support.postgres import free_port
from tests.support.servers import Server
from tests.support.waiting import eventually

MAIN_ROUTES = {"predict": predictions, "recommend": recommendations}
TURNS = 4
"""For each second that the run allows a measurement."""


def serve(site: Site, seconds: int) -> dict:
    site.ensure_trained()
    usual, heaviest = visits(site.data), visits(site.data, 2000, heaviest=True)
    start = time.perf_counter()
    with Server(site.url, "--no-worker") as server:
        figures = {"startup_seconds": time.perf_counter() - start}
        with peer_server(site.data) as peer:
            for route, requests_of in (MAIN_ROUTES | {"known": partial(predictions, new_titles=False)}).items():
                requests, urls = requests_of(usual), {"ours": server.url, "peer": peer}
                figures[route] = {}
                for name, url in urls.items():
                    latency(url, requests[::-1], 0.5)  # Warms up.
                    figures[route][name] = latency(url, requests, seconds)
                for name, rate in zip(
                    urls, throughput_in_turns([*urls.values()], requests, TURNS * seconds), strict=True
                ):
                    figures[route][name]["per_second"] = rate
                figures[route]["heaviest"] = latency(server.url, requests_of(heaviest), seconds)
        pid = server.process.pid
        return figures | {"memory_mb": memory_mb(pid), "peak_mb": memory_mb(pid, "VmHWM")}


@contextlib.contextmanager
def peer_server(data: DataSet):
    if not (data.folder / "als.npz").exists():
        als(data)
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = module_command("benchmarks.peers.server", data.source, data.folder, port)

    def answers():
        if process.poll() is not None:
            raise RuntimeError("the peer server did not start")
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"{url}/health/ready", trust_env=False).is_success

    # One worker on one core, like ours.
    with running(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}) as process:
        eventually(answers, timeout=600)
        yield url
