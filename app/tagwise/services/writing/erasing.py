"""Erasing a user: their posts in as many transactions as they need, and everything else with the last of them."""

import time

from tagwise import records
from tagwise.records import Deleted
from tagwise.services.writing import ordering
from tagwise.services.writing.checking import POST_WEIGHT, TRANSACTION_WEIGHT
from tagwise.services.writing.steps import Steps
from tagwise.storage import dialects, erasing, merges, names, posts, tombstones
from tagwise.storage.database import Database
from tagwise.storage.revisions import Write, read_state, writing
from tagwise.storage.tombstones import Tombstone
from tagwise.storage.withdrawing import withdraw


def erase_user(db: Database, user: str, modified: float | None = None) -> Steps[Deleted]:
    """It takes everything, however new. Only a repeat is ignored, since the user may have come back."""
    records.check_user(user)
    if modified is not None:
        records.check_time(modified, "modified")
    now = time.time()
    with db.snapshot() as connection:
        digest = tombstones.digest(read_state(connection).salt, user)
        earlier = tombstones.find(connection, [digest]).get(digest)
        id = names.find_users(connection, [user]).get(user)
        merged = set() if id is None else merges.used_by(connection, id)
    if ordering.is_late(modified, now, None, earlier):
        yield Deleted(False, ignored=True)
        return
    stone = ordering.tombstone_of(None, modified, now, earlier)
    while True:
        with writing(db) as write:
            latest, more = _delete_some(write, user, stone.modified)
            stone = Tombstone(latest)
            merges.forget_tags(write, merged)
            if not more:
                tombstones.save(write.connection, {digest: stone})
                found = erasing.erase_user(write, user)
                break
        yield None
    if found:
        with db.connect() as connection:
            dialects.empty_log(connection)
    yield Deleted(found)


def _delete_some(write: Write, user: str, moment: float) -> tuple[float, bool]:
    """Return the latest of `moment` and the changes to the deleted posts, and whether any post is left."""
    sizes = posts.sizes_of(write.connection, user, TRANSACTION_WEIGHT // POST_WEIGHT + 1)
    ids, room = [], TRANSACTION_WEIGHT
    for id, size in sizes.items():
        if (room := room - POST_WEIGHT - size) >= 0:
            ids.append(id)
    deleted = posts.posts_by_id(write.connection, ids).values()
    latest = max([moment, *(post.modified or moment for post in deleted)])
    # The user's own tombstone stops every write that says when it was made. These keep the others from publishing.
    private = (tombstones.digest(write.state["salt"], user, post.item) for post in deleted if post.private)
    tombstones.save(write.connection, dict.fromkeys(private, Tombstone(latest, private=True)))
    posts.save_posts(write, [], {}, ids)
    withdraw(write, ids)
    return latest, room < 0
