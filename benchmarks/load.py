"""Throughput, from wrk on several connections, and the time of single requests, from one connection."""

import json
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from urllib.parse import urlsplit

import httptools
import numpy as np

from benchmarks.traffic import Request

CONNECTIONS = 8


def throughput(url: str, requests: list[Request], seconds: int, connections: int = CONNECTIONS) -> float:
    """Requests a second. A run with any failed request gives no figure."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(b"\0".join(request.encoded() for request in requests))
        file.flush()
        script = Path(__file__).with_name("replay.lua")
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=60s", "-s", script, url, file.name]
        output = subprocess.run(command, capture_output=True, check=True, timeout=seconds + 60).stdout
    totals = json.loads(output.splitlines()[-1])
    if totals["failed"] or not totals["requests"]:
        raise RuntimeError(f"{totals['failed']} of {totals['requests']} requests like {requests[0].path} failed")
    return totals["requests"] / totals["seconds"]


def throughput_in_turns(urls: list[str], requests: list[Request], turns: int) -> list[float]:
    """Each server's mean over turns of a second, so that a machine whose speed drifts treats them alike."""
    starts = (turn * len(requests) // turns for turn in range(turns))
    rates = [[throughput(url, requests[at:] + requests[:at], 1) for url in urls] for at in starts]
    return np.mean(rates, axis=0).tolist()


def latency(url: str, requests: list[Request], seconds: float) -> dict[str, float]:
    with Stopwatch(url) as stopwatch:
        return percentiles(stopwatch.time_for(repeating(requests), seconds))


def repeating(requests: list[Request]) -> Iterator[bytes]:
    return cycle([request.encoded() for request in requests])


def percentiles(seconds: Iterable[float]) -> dict[str, float]:
    times = np.array(seconds) * 1000
    p50, p99 = np.percentile(times, (50, 99)).tolist()
    return {"requests": len(times), "p50_ms": p50, "p99_ms": p99, "max_ms": float(times.max())}


class Stopwatch:
    """A bare socket, because an HTTP library's own time would be about as long as the request's.

    wrk's percentiles are not used: it adds invented samples after each slow request.
    """

    def __init__(self, url: str, timeout: float = 120):
        self.socket = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=timeout)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.parser = httptools.HttpResponseParser(self)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def time(self, request: bytes) -> float:
        self.body, self.complete = b"", False
        start = time.perf_counter()
        self.socket.sendall(request)
        while not self.complete:
            if not (received := self.socket.recv(1 << 18)):
                raise ConnectionError("the server closed the connection")
            self.parser.feed_data(received)
        seconds = time.perf_counter() - start
        if (status := self.parser.get_status_code()) >= 400:
            raise RuntimeError(f"{request.splitlines()[0].decode()} answered {status}: {self.body[:300]}")
        return seconds

    def time_for(self, requests: Iterator[bytes], seconds: float) -> list[float]:
        deadline = time.monotonic() + seconds
        times = [self.time(next(requests))]
        while time.monotonic() < deadline:
            times.append(self.time(next(requests)))
        return times

    def on_body(self, part: bytes) -> None:
        self.body += part

    def on_message_complete(self) -> None:
        self.complete = True
