"""The commands that no target covers."""

import json

from benchmarks.databases import Site
from benchmarks.traffic import visits
from tagwise.services.posts import erase_user
from tagwise.storage.database import Database
from tests.support.postgres import free_port

NEWCOMER = "benchmark-newcomer"


def commands(site: Site) -> dict:
    site.ensure_trained()
    heavy = visits(site.data, 1, heaviest=True)[0].user
    backlog = site.data.folder / "backlog.jsonl"
    with open(backlog, "w") as file:
        for number, visit in enumerate(visits(site.data, 1000)):
            post = {"item": f"https://new.example.org/{number}", "title": visit.title or " ".join(visit.tags)}
            print(json.dumps(post | {"tags": [] if number % 10 else visit.tags}), file=file)
    arguments = {
        "import (the same files again)": ["import", *site.data.files],
        "import (1,000 more posts)": ["import", backlog, "--user", NEWCOMER],
        "autotag (900 posts)": ["autotag", "--user", NEWCOMER],
        "export": ["export"],
        "export --format csv": ["export", "--format", "csv"],
        "export --user (a heavy one)": ["export", "--user", heavy],
        "migrate": ["migrate"],
        "keys list": ["keys", "list"],
        "models list": ["models", "list"],
        "demo --check": ["demo", "--check", "--port", str(free_port())],
    }
    try:
        return {"timed": {name: site.run(*each) for name, each in arguments.items()}}
    finally:
        with Database(site.url) as db:
            erase_user(db, NEWCOMER)


def evaluate(site: Site) -> dict:
    """A part of its own, because it trains many times."""
    site.ensure_trained()
    return {"timed": {"evaluate": site.run("evaluate", "--json")}}
