"""Letting the model and the vectors catch up with what a connector has mirrored, before it asks for tags."""

import time

import sqlalchemy as sa

from tagwise.core.library.vectors import POST
from tagwise.services.jobs import retraining
from tagwise.services.jobs.queueing import request_training
from tagwise.services.serving.replica import Replica
from tagwise.settings import Settings
from tagwise.storage import dialects, jobs, models
from tagwise.storage.database import Database

DOWNLOAD_SECONDS = 600
NO_WORKER_SECONDS = 60
"""A training that has been queued for this long, with no job before it, has no worker to wait for."""


def needs_training(db: Database, settings: Settings, *, patient: bool = False) -> bool:
    """As for automatic training, but a small library need not reach the minimum, nor an impatient one the interval."""
    with db.snapshot() as connection:
        eager: dict[str, float] = {"retrain_min_changes": 1}
        if not patient and (jobs.last_failed_training(connection) or 0) <= _trained_at(connection):
            eager["retrain_interval_seconds"] = 0
        return retraining.is_due(connection, settings.model_copy(update=eager))


def await_training(db: Database, settings: Settings, *, patient: bool) -> bool:
    """Queue a training if one is needed, and say whether there is one to wait for."""
    if not needs_training(db, settings, patient=patient):
        return False
    with db.snapshot() as connection:
        if jobs.live_job(connection):
            return True
        if queued := [job.created_at for job in jobs.unfinished(connection) if job.kind == "train"]:
            return dialects.now(connection) - min(queued) < NO_WORKER_SECONDS
    request_training(db, quick=True)
    return True


async def has_caught_up(replica: Replica, user: str) -> bool:
    """Load the active model, and say whether all the user's texts have their vectors."""
    await replica.catch_up()
    await replica.settle()
    library, encoder = replica.library, replica.meaning.search
    if encoder.state != "ready":
        return encoder.state != "loading" or time.monotonic() > encoder.started + DOWNLOAD_SECONDS
    owner = library.users.find(user)
    posts = library.user_posts[owner].tolist() if owner >= 0 else []
    return library.vectors.width > 0 and not len(library.vectors.waiting(POST, posts).ids)


def _trained_at(connection: sa.Connection) -> float:
    model = models.active_model(connection)
    return model.activated_at if model else 0
