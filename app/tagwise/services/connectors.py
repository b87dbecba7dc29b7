"""What the database keeps for `tagwise connect`: each connector's memory and its last run.

Each pass takes the connector's lease from whichever pass had it, and can save only while it holds it. So two passes
never mix their memories, and one that was killed leaves nothing to wait for.
"""

import re
import secrets
from collections.abc import Mapping

from tagwise import limits, records, replies
from tagwise.errors import Conflict, Invalid, NotFound
from tagwise.storage import connectors as stored
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing

NAME = "[A-Za-z0-9][A-Za-z0-9_-]{0,49}"


def start_pass(
    db: Database, user: str, name: str, *, host: str, url: str, create: bool, anew: bool = False
) -> replies.ConnectorPass:
    _check(user, name)
    records.check_text(host, "host", limits.MAX_LABEL_LENGTH)
    records.check_text(url, "url", limits.MAX_ITEM_LENGTH)
    lease, erased = secrets.token_hex(16), False
    with writing(db) as write:
        if not stored.update_connector(write.connection, user, name, host=host, url=url, lease=lease):
            if not create:
                raise NotFound(f"The user has no connector named {name!r}. It was never run, or has been erased.")
            if erased := not anew and stored.is_buried(write.connection, user, name):
                # A process that is restarted for ever must not outlast the tombstone.
                stored.bury(write.connection, user, name)
            else:
                stored.add_connector(write.connection, user, name, host=host, url=url, lease=lease)
    if erased:
        raise NotFound(f"The connector {name!r} has been erased. To mirror everything again, run it once with --anew.")
    with db.snapshot() as connection:
        memory, taken = stored.read_memory(connection, user, name), stored.claims_of_others(connection, user, name)
    return {"lease": lease, "memory": memory, "taken": taken}


def save_pass(
    db: Database,
    user: str,
    name: str,
    lease: str,
    memory: Mapping[str, str | None],
    run: replies.ConnectorRun | None = None,
) -> None:
    """Set entries of the memory, or delete those that are None, and record the run if it has ended."""
    _check(user, name)
    for key, value in memory.items():
        records.check_text(key, "memory", limits.MAX_LABEL_LENGTH)
        records.check_text(value or "", "memory", limits.MAX_BODY_BYTES)
    if run is not None:
        records.check_text(run["error"] or "", "run.error", limits.MAX_TEXT_LENGTH)
    with db.transaction() as connection:
        if stored.lock_lease(connection, user, name) != lease:
            raise Conflict("Another run of this connector has taken over, or the connector has been erased.")
        claims = [key for key, value in memory.items() if key.startswith(records.CLAIM) and value is not None]
        if claims and stored.claims_of_others(connection, user, name, claims):
            raise Conflict("Another of the user's connectors has just begun to mirror the same address. Run again.")
        stored.save_memory(connection, user, name, memory)
        if run is not None:
            stored.update_connector(connection, user, name, last_run=run)


def list_connectors(db: Database, user: str | None = None) -> list[replies.Connector]:
    with db.snapshot() as connection:
        return [
            {"user": row.user_name, "name": row.name, "host": row.host, "url": row.url, "last_run": row.last_run}
            for row in stored.read_connectors(connection, user)
        ]


def forget_connector(db: Database, user: str, name: str) -> bool:
    _check(user, name)
    with db.transaction() as connection:
        return stored.delete_connectors(connection, user, name)


def _check(user: str, name: str) -> None:
    records.check_user(user)
    if not re.fullmatch(NAME, name):
        raise Invalid("must be 1 to 50 letters, digits, '-' or '_'", "name")
