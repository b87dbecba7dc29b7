"""Have a release write the site on both engines, and keep the databases with the answers that it gave.

From the top of this repository, with the release checked out in RELEASE:

    PYTHONPATH=RELEASE/app python -m tests.released.record tests/released/format_N

A folder is recorded once, and never changed afterwards.
"""

import json
import lzma
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.released import site
from tests.support.postgres import Postgres
from tests.support.servers import Server


def record(url, folder, kind):
    with Server(url) as server:
        secrets = site.fill(server)
        asked = [*site.questions(), "/admin/models"]
        answers = {path: server.client.get(path).raise_for_status().json() for path in asked}
    keep(folder / f"{kind}.json.xz", json.dumps({"secrets": secrets, "answers": answers}).encode())


def keep(path, data):
    path.write_bytes(lzma.compress(data))


def main(folder):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "tagwise.db")
        record(f"sqlite:///{path}", folder, "sqlite")
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        keep(folder / "sqlite.db.xz", path.read_bytes())
    with Postgres() as postgres:
        url = postgres.create("tagwise")
        record(url, folder, "postgresql")
        keep(folder / "postgresql.sql.xz", subprocess.check_output([postgres.bin / "pg_dump", "--no-owner", url]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
