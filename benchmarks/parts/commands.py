"""The commands that no target covers."""

from benchmarks.databases import Site
from benchmarks.traffic import visits
from tests.support.postgres import free_port


def commands(site: Site) -> dict:
    site.ensure_trained()
    user = visits(site.data, 1, heaviest=True)[0].user
    arguments = {
        "import (again)": ["import", *site.data.files],
        "export": ["export"],
        "export --format csv": ["export", "--format", "csv"],
        "export --user (heavy)": ["export", "--user", user],
        "autotag (heavy user)": ["autotag", "--user", user],
        "migrate": ["migrate"],
        "keys list": ["keys", "list"],
        "models list": ["models", "list"],
        "demo --check": ["demo", "--check", "--port", str(free_port())],
    }
    return {"timed": {name: site.run(*each) for name, each in arguments.items()}}


def evaluate(site: Site) -> dict:
    """A part of its own, because it trains many times."""
    site.ensure_trained()
    return {"timed": {"evaluate": site.run("evaluate", "--json")}}
