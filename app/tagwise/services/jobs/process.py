"""The child process in which a worker runs one job. Its argument is the job's lease."""

import os
import sys
import threading
import traceback
from typing import Any

from tagwise.errors import TagwiseError, Unavailable
from tagwise.services.jobs.leases import Lease
from tagwise.services.opening import open_database
from tagwise.settings import Settings, load_settings
from tagwise.storage import jobs
from tagwise.storage.database import Database


def run_job(db: Database, settings: Settings, lease: Lease) -> None:
    try:
        with lease.kept():
            result = _run(db, settings, lease)
        # A job that published something has completed itself, and this does nothing.
        with db.transaction() as connection:
            jobs.succeed(connection, lease.token, result)
    except Unavailable as error:
        # No fault of the job's, so it runs again.
        with db.transaction() as connection:
            jobs.retry(connection, lease.token, str(error))
    except Exception as error:
        if not isinstance(error, TagwiseError):
            traceback.print_exc()
        lease.fail(error)


def _run(db: Database, settings: Settings, lease: Lease) -> dict[str, Any]:
    # Each kind of job loads only its own libraries.
    if lease.kind == "train":
        from tagwise.services.jobs.training import run_training

        return run_training(db, settings, lease)
    from tagwise.services.jobs.uploads import run_upload

    return run_upload(db, settings, lease)


def _exit_with_parent() -> None:
    """The parent holds the other end of standard input, which closes however it dies."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(token: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        # Requests come first on a machine that also serves.
        os.nice(10)
    try:
        settings = load_settings()
        with open_database(settings) as db:
            run_job(db, settings, Lease(db, token, settings.job_lease_seconds))
    except TagwiseError as error:
        sys.exit(f"A job stopped: {error}")


if __name__ == "__main__":
    main(sys.argv[1])
