"""Request times and memory while a model is trained beside the server, and while the server takes it up."""

import json
import time
from collections.abc import Callable

from benchmarks.databases import Site
from benchmarks.load import Stopwatch, percentiles, repeating
from benchmarks.parts.serving import MAIN_ROUTES
from benchmarks.processes import PATIENCE, memory_mb
from benchmarks.traffic import visits
from tests.support.servers import Server

TURN = 0.05
"""The seconds for which one route is asked before the other has its turn."""


def retrain(site: Site, seconds: int) -> dict:
    site.ensure_trained()
    usual = visits(site.data)
    streams = {route: repeating(requests_of(usual)) for route, requests_of in MAIN_ROUTES.items()}
    with Server(site.url) as server, Stopwatch(server.url) as stopwatch:

        def ask_until(done: Callable[[], bool]) -> dict:
            times, start = {route: [] for route in streams}, time.monotonic()
            while time.monotonic() < start + PATIENCE:
                for route, stream in streams.items():
                    times[route] += stopwatch.time_for(stream, TURN)
                if done():
                    return {"seconds": time.monotonic() - start} | {r: percentiles(t) for r, t in times.items()}
            raise TimeoutError("the new model was never served")

        def model() -> int:
            return json.loads(stopwatch.body)["model"]

        def trained() -> bool:
            # Asking for the job by its id would wait for the swap, which would then go unmeasured.
            state = next(each for each in server.client.get("/admin/jobs").json()["jobs"] if each["id"] == job)
            if state["state"] == "failed":
                raise RuntimeError(f"training failed: {state['error']}")
            return state["state"] == "succeeded"

        served_since = []

        def swapped() -> bool:
            # One more turn after the new model's first answer covers the freeing of the old one.
            served_since.append(model() != old)
            return sum(served_since) > 1

        calm_until = time.monotonic() + seconds
        figures = {"before": ask_until(lambda: time.monotonic() > calm_until)}
        old = model()
        job = server.client.post("/admin/retrain").raise_for_status().json()["id"]
        figures["training"] = ask_until(trained)
        figures["swap"] = ask_until(swapped)
        pid = server.process.pid
        return figures | {"memory_mb": memory_mb(pid), "peak_mb": memory_mb(pid, "VmHWM")}
