"""An import that arrives over HTTP. It waits in the database, since the worker may run on another machine."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter

from tagwise.formats.options import ImportOptions
from tagwise.records import Job
from tagwise.scratch import scratch_folder
from tagwise.services.jobs import queueing
from tagwise.services.jobs.leases import Lease
from tagwise.settings import Settings
from tagwise.storage.database import Database


def queue_upload(db: Database, name: str, options: ImportOptions, chunks: Iterable[bytes]) -> Job:
    return queueing.request_import(db, {"name": name, "options": asdict(options)}, chunks, user=options.user)


def run_upload(db: Database, settings: Settings, lease: Lease) -> dict[str, Any]:
    """The job's result is the import's summary."""
    # The serving process imports this module, and should not pay for DuckDB.
    from tagwise.services.importing import import_files

    options = TypeAdapter(ImportOptions).validate_python(lease.params["options"])
    with scratch_folder() as folder:
        path = folder / "upload"  # The sender's name for it is only ever shown.
        lease.download(path)
        summary = import_files(
            db,
            settings,
            [path],
            options,
            lease.report,
            names=[lease.params["name"]],
            since=lease.requested_at,
            before_commit=lambda connection, summary: lease.complete(connection, asdict(summary)),
        )
    return asdict(summary)
