"""When training starts by itself."""

import sqlalchemy as sa

from tagwise.settings import Settings
from tagwise.storage import dialects, jobs, models
from tagwise.storage.revisions import read_state

LONGEST_SECONDS = 24 * 3600
"""After this long any change is enough, so that a quiet site's model follows its edits too."""


def is_due(connection: sa.Connection, settings: Settings) -> bool:
    if not settings.auto_retrain:
        return False
    now, failed_at = dialects.now(connection), jobs.last_failed_training(connection)
    if failed_at is not None and now - failed_at < settings.retrain_interval_seconds:
        return False
    withdrawn_at = models.first_withdrawal(connection)
    if withdrawn_at is not None and now - withdrawn_at >= settings.retrain_interval_seconds:
        return True
    state, model = read_state(connection), models.active_model(connection)
    changed: int = state.changed_posts - state.trained_posts
    if model is None:
        return changed >= settings.retrain_min_changes
    age = now - model.activated_at
    if not model.available:
        # If training itself wrote damaged models, it would otherwise never stop.
        return age >= settings.retrain_interval_seconds or not models.is_discarded(connection, model.id)
    if withdrawn_at is not None:
        return age >= settings.retrain_interval_seconds
    enough = max(settings.retrain_min_changes, settings.retrain_share * models.posts_learned_from(connection, model.id))
    return age >= settings.retrain_interval_seconds and changed >= (1 if age >= LONGEST_SECONDS else enough)
