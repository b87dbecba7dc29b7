"""Training a model from the stored posts."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

from tagwise.core.training.run import train
from tagwise.records import Job
from tagwise.services.jobs.cluster import open_runner
from tagwise.services.jobs.leases import BEAT_SECONDS, Lease, Progress, claim
from tagwise.services.jobs.publishing import publish
from tagwise.services.jobs.queueing import get_job, queue_training
from tagwise.services.jobs.rehearsals import BASIS, Basis, kept_rehearsal
from tagwise.services.loading import load_snapshot
from tagwise.services.meaning.embedding import embed_stored
from tagwise.services.meaning.finding import find_encoder, release_encoder
from tagwise.services.memory import keep_arrays_off_the_heap, release_memory
from tagwise.settings import Settings
from tagwise.storage import jobs
from tagwise.storage.database import Database


def train_now(db: Database, settings: Settings, progress: Progress, *, quick: bool = False) -> Job:
    """Train in this process and with its settings, once no other job is running."""
    while (lease := claim(db, settings.job_lease_seconds, partial(queue_training, quick=quick))) is None:
        with db.snapshot() as connection:
            if running := jobs.live_job(connection):
                progress(f"Waiting for job {running.id}", running.progress)
        time.sleep(BEAT_SECONDS)
    try:
        with lease.kept():
            run_training(db, settings, lease, progress)
    except BaseException as error:
        lease.fail(error)
        raise
    return get_job(db, lease.job)


def run_training(db: Database, settings: Settings, lease: Lease, progress: Progress | None = None) -> dict[str, Any]:
    def report(stage: str, fraction: float) -> None:
        lease.report(stage, fraction)
        if progress:
            progress(stage, fraction)

    keep_arrays_off_the_heap()
    with open_runner(settings.dask_scheduler) as run:
        report("Reading posts", 0)
        snapshot = load_snapshot(db)
        options, encoder = settings.training_options(), find_encoder(settings.encoder)
        basis = Basis.of(snapshot, options, encoder)
        kept = kept_rehearsal(db, basis) if lease.params.get("quick") else None
        rehearsal, basis = kept or (None, basis)
        # Only a rehearsal reads vectors, but servers load those that are stored here.
        embed_stored(db, snapshot.library, encoder, report)
        del encoder
        release_encoder(settings.encoder)
        release_memory()
        model = train(snapshot.library, options, report, run, rehearsal)
    model = replace(model, arrays=model.arrays | {BASIS: basis.array}, summary=model.summary | {"rehearsed": not kept})
    posts, changed_posts, erasures = model.summary["data"]["posts"], snapshot.changed_posts, snapshot.erasures
    del snapshot
    keep = settings.keep_models
    return publish(
        lease, model, posts=posts, changed_posts=changed_posts, erasures=erasures, keep=keep, progress=report
    )
