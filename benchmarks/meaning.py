"""What the encoder costs one person's library: `python -m benchmarks.meaning FOLDER`.

The folder holds `taggings.csv` and `items.csv`. Its posts are imported as private bookmarks, and their titles are asked
about again with a number added, so that each is new to the server. Each server is held to one core.
"""

import contextlib
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import httpx
import psutil
import typer

from benchmarks.load import latency, throughput, throughput_in_turns
from benchmarks.processes import memory_mb, module_command, running
from benchmarks.traffic import Request
from scripts.datasets import read_posts
from tagwise.core.library.literal import LiteralPost
from tagwise.settings import Settings
from tests.support.postgres import free_port
from tests.support.servers import Server, tagwise
from tests.support.waiting import eventually

ENCODER = os.environ.get("TAGWISE_ENCODER") or Settings.model_fields["encoder"].default
QUESTIONS = 20_000
"""Far more than a server remembers."""
PREDICT = "/users/me/tags/predict"


def on_one_core(pid: int) -> None:
    for thread in psutil.Process(pid).threads():
        os.sched_setaffinity(thread.id, [max(os.sched_getaffinity(0))])


@contextlib.contextmanager
def bare_encoder() -> Iterator[str]:
    url = f"http://127.0.0.1:{(port := free_port())}"

    def answers():
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"{url}/health/ready", trust_env=False).is_success

    with running(module_command("benchmarks.peers.encoder", ENCODER, port)) as process:
        eventually(answers, timeout=120)
        on_one_core(process.pid)
        yield url


def load(url: str, posts: list[LiteralPost], file: Path) -> dict[str, float]:
    rows = ({"item": p.item, "tags": p.tags, "timestamp": p.time, "title": p.title, "text": p.text} for p in posts)
    file.write_text("\n".join(map(json.dumps, rows)))
    commands = {
        "Import": ("import", file, "--user", "me"),
        "First training, which encodes every text": ("train",),
        "Second training": ("train",),
        "Training that keeps the blends": ("train", "--quick"),
    }
    figures = {}
    for name, command in commands.items():
        began, used = time.perf_counter(), sum(os.times()[2:4])
        if (done := tagwise(url, *command, encoder=ENCODER)).returncode:
            sys.exit(done.stderr)
        figures[f"{name}, s"] = time.perf_counter() - began
        figures[f"{name}, s of processor time"] = sum(os.times()[2:4]) - used
    return figures


def measure(url: str, posts: list[LiteralPost], seconds: int) -> dict[str, float]:
    numbered = list(zip(range(QUESTIONS), cycle(post for post in posts if post.title)))
    titles = [{"title": f"{post.title} {number // len(posts)}"} for number, post in numbered]
    new = [Request("POST", PREDICT, body) for body in titles]
    with Server(url, "--no-worker", encoder=ENCODER, access_log=False) as server, bare_encoder() as bare:
        on_one_core(server.process.pid)
        latency(server.url, new[::-1], 1)  # Warms up.
        ours, theirs = throughput_in_turns([server.url, bare], new, 2 * seconds)
        with_new_tags = [Request("POST", PREDICT, body | {"new_tags": True}) for body in titles[::-1]]
        writes = [
            Request("POST", "/users/writer/posts", body | {"item": f"new-{number}", "tags": post.tags})
            for (number, post), body in zip(numbered, titles, strict=True)
        ]
        return {
            "Predictions for a new title, a second": ours,
            "The bare encoder behind FastAPI, a second": theirs,
            "Ratio (the target is 0.6)": ours / theirs,
            "Predictions for a title asked before, a second": throughput(server.url, new[:200], seconds),
            "A new title, median ms": latency(server.url, new[QUESTIONS // 2 :], seconds / 2)["p50_ms"],
            "A new title with new tags, median ms": latency(server.url, with_new_tags, seconds / 2)["p50_ms"],
            "Memory, MB (the budget is 350)": memory_mb(server.process.pid),
            "A post with a new title, median ms": latency(server.url, writes[::-1], seconds / 2)["p50_ms"],
            "Such posts on 64 connections, a second": throughput(server.url, writes, seconds, 64),
        }


def main(folder: Path, seconds: int = 5, most_posts: int | None = None) -> None:
    """Print a Markdown table."""
    posts = read_posts(folder)[:most_posts]
    with tempfile.TemporaryDirectory(prefix="tagwise-bench-") as scratch:
        url = f"sqlite:///{scratch}/tagwise.db"
        figures = load(url, posts, Path(scratch, "posts.jsonl")) | measure(url, posts, seconds)
    print(f"| {folder.name}, {len(posts):,} posts | |\n|---|---|")
    for name, figure in figures.items():
        print(f"| {name} | {round(figure, 2 if figure < 100 else None):,} |")


if __name__ == "__main__":
    typer.run(main)
