"""The figures of one or more runs, in a JSON file. Measuring a part again replaces only that part."""

import json
import os
import platform
import re
import sqlite3
import subprocess
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.load import CONNECTIONS

LIBRARIES = ("fastapi", "uvicorn", "numpy", "numba", "implicit", "pyfim")


class Results:
    """`data[data set][part]` for a part with no database, else `data[data set][database][part]`."""

    def __init__(self, path: Path):
        self.path = path
        saved = json.loads(path.read_text()) if path.exists() else {"runs": [], "data": {}}
        self.runs, self.data = saved["runs"], saved["data"]

    def begin_run(self, seconds: int, postgres: str | None) -> None:
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        commit = subprocess.run("git describe --always --dirty", shell=True, capture_output=True, text=True).stdout
        versions = {"Python": platform.python_version(), "SQLite": sqlite3.sqlite_version, "PostgreSQL": postgres}
        self.runs.append(
            {
                "started": datetime.now(UTC).isoformat(timespec="seconds"),
                "commit": commit.strip(),
                "processor": processor[1] if processor else platform.machine(),
                "cores": len(os.sched_getaffinity(0)),
                "memory_gib": round(psutil.virtual_memory().total / 2**30),
                "versions": versions | {name: version(name) for name in LIBRARIES},
                "seconds": seconds,
                "connections": CONNECTIONS,
            }
        )

    def record(self, place: tuple[str, ...], figures: dict | None) -> None:
        """None marks a part that failed, so that an older figure cannot pass for a new one."""
        parent = self.data
        for name in place[:-1]:
            parent = parent.setdefault(name, {})
        parent[place[-1]] = figures and figures | {"run": len(self.runs) - 1}
        self.path.write_text(json.dumps({"runs": self.runs, "data": self.data}, indent=1) + "\n")

    def get(self, *place: str):
        """The figure at that place, or None if it was not measured."""
        found = self.data
        for name in place:
            found = found.get(name) if found else None
        return found
