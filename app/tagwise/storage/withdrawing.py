"""Marking models as outdated by a write. Unlike `models`, this loads none of the core, which is slow to load."""

from collections.abc import Collection

from tagwise.storage import dialects
from tagwise.storage.revisions import Write
from tagwise.storage.schema import models


def withdraw(write: Write, post_ids: Collection[int]) -> None:
    """Mark the models that may have learned from posts which have now been deleted or made private."""
    if post_ids:
        now = write.state["withdrawn_at"] = dialects.now(write.connection)
        marked = models.c.state.in_(["staged", "ready"]), models.c.post_limit > min(post_ids)
        write.connection.execute(models.update().where(*marked).filter_by(withdrawn_at=None).values(withdrawn_at=now))
