"""What a worker does for writes: it finishes those whose server has died, and lets tombstones expire."""

from tagwise.services.writing.steps import apply_next_part
from tagwise.storage import dialects, pending, tombstones
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing

ORPHANED_SECONDS = 10
"""Helping a request that is merely slow does no harm, since each part is applied once and in order."""


def keep_up(db: Database) -> bool:
    """Do one short transaction of each kind that is due, and say whether more may be."""
    with db.snapshot() as connection:
        unfinished, expired = pending.oldest(connection), tombstones.expired(connection)
        if unfinished and dialects.now(connection) - unfinished.created_at < ORPHANED_SECONDS:
            return True
    if unfinished:
        apply_next_part(db, unfinished.request)
    if expired:
        with writing(db) as write:
            tombstones.delete(write.connection, tombstones.expired(write.connection))
    return bool(unfinished or expired)
