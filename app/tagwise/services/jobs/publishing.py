"""Storing a trained model: staged in short transactions, then activated in one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

import numpy as np
import orjson

from tagwise.core.model.stored import StoredModel
from tagwise.core.numeric.arrays import Array
from tagwise.errors import Unavailable
from tagwise.services.jobs.leases import Lease, Progress
from tagwise.storage import model_rows, models, schema
from tagwise.storage.dialects import bulk_insert
from tagwise.storage.revisions import Write, writing
from tagwise.storage.scanning import scan_integers


def publish(
    lease: Lease, model: StoredModel, *, posts: int, changed_posts: int, erasures: int, keep: int, progress: Progress
) -> dict[str, Any]:
    """Store and activate a model, end its job, and return the job's result.

    `changed_posts` and `erasures` are the database's totals in the snapshot that the model was trained on.
    """
    summary = orjson.loads(orjson.dumps(model.summary, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS))
    with _holding(lease) as write:
        started_at = lease.check(write.connection).started_at
        number = models.stage(write, posts, summary, started_at)
    result: dict[str, Any] = summary | {"model": number}
    try:
        _stage(lease, model, number, erasures, progress)
        with _holding(lease) as write:
            models.activate(write, number, changed_posts)
            models.discard_old(write, keep, started_at)
            lease.complete(write.connection, result)
    except Exception:
        with suppress(Unavailable), writing(lease.db) as write:
            models.abandon(write, number)
        raise
    finally:
        # What is left over is pruned after the next training.
        with suppress(Unavailable):
            models.prune(lease.db)
    return result


def _stage(lease: Lease, model: StoredModel, number: int, erasures: int, progress: Progress) -> None:
    """An erasure deletes a user from the rows staged before it, and this leaves them out of those after it."""
    users: Array | None = None
    pieces = model_rows.pieces(model)
    for done, piece in enumerate(pieces):
        progress("Saving the model", done / len(pieces))
        rows = piece.rows(number, users)
        with _holding(lease) as write:
            if write.state["erasures"] != erasures:
                erasures, users = write.state["erasures"], _users(write)
                rows = piece.rows(number, users)
            bulk_insert(write.connection, piece.table, rows)
    blocks = model_rows.array_rows(number, model)
    while rows := list(islice(blocks, model_rows.ARRAY_PIECE)):
        with _holding(lease) as write:
            bulk_insert(write.connection, schema.arrays, rows)


def _users(write: Write) -> Array:
    parts = [ids for (ids,) in scan_integers(write.connection, schema.users.c.id)]
    return np.concatenate([np.zeros(0, np.int64), *parts])


@contextmanager
def _holding(lease: Lease) -> Iterator[Write]:
    with writing(lease.db, patient=True) as write:
        lease.check(write.connection)
        yield write
