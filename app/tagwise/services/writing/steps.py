"""Writes of any size, as steps between which other writers get their turn.

A write that is too large for one transaction is first checked and planned whole. Its parts are then stored in one
transaction, which is the moment at which it is accepted, and applied in one each. If its process dies, a worker
applies the rest.
"""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import orjson

from tagwise import limits, records
from tagwise.errors import Invalid
from tagwise.records import Deletion, PostWrite, Written
from tagwise.services.writing import checking, ordering
from tagwise.services.writing.checking import TRANSACTION_WEIGHT, Change, Owned, weight
from tagwise.services.writing.planning import Outcome, Plan, commit
from tagwise.storage import pending, posts
from tagwise.storage.database import Database
from tagwise.storage.revisions import Write, read_state, writing

Thing = TypeVar("Thing")
Steps = Iterator[Thing | None]
"""Yields None between steps, when it holds no connection, and at last its result."""

_POSTS_A_READ = 1000


def finish(steps: Steps[Thing]) -> Thing:
    while True:
        began = time.monotonic()
        if (result := next(steps)) is not None:
            return result
        # SQLite's writers poll for the lock, and servers need about this long to take up what was written.
        time.sleep(time.monotonic() - began)


def write_batch(
    db: Database, writes: Sequence[tuple[str, PostWrite]], *, default_private: bool, create: bool = True
) -> Steps[Written]:
    checking.check_size(writes, limits.MAX_BATCH, limits.MAX_BATCH_TAGGINGS)
    changes: list[tuple[str, Change]] = []
    yield from _check(writes, changes)
    room = TRANSACTION_WEIGHT - sum(weight(change) for _, change in changes)
    if len(changes) > 1:
        with db.snapshot() as connection:
            # The tags that are written over are work too.
            room -= posts.count_taggings(connection, [(user, change.item) for user, change in changes])
    if room < 0:
        yield from _in_parts(db, changes, default_private, create)
        return
    with writing(db) as write:
        plan, outcomes = commit(write, changes, default_private, create)
    yield plan.summary(outcomes)


def replace_posts(
    db: Database,
    user: str,
    writes: Sequence[PostWrite],
    *,
    default_private: bool,
    dry_run: bool = False,
    modified: float | None = None,
) -> Steps[Written]:
    """`modified` is the time of the deletions, and of each write that has none of its own."""
    records.check_user(user)
    if modified is not None:
        records.check_time(modified, "modified")
    owned = [
        (user, replace(w, modified=modified) if w.modified is None and modified is not None else w) for w in writes
    ]
    checking.check_size(owned, limits.MAX_REPLACE, limits.MAX_REPLACE_TAGGINGS)
    changes: list[tuple[str, Change]] = []
    yield from _check(owned, changes)
    kept = {write.item for write in writes}
    with db.snapshot() as connection:
        changes += [(user, Deletion(item, modified)) for item in posts.items_of(connection, user) if item not in kept]
    yield from _in_parts(db, changes, default_private, dry_run=dry_run)


def apply_next_part(db: Database, request: str) -> bool:
    """False once none is left."""
    with writing(db) as write:
        if data := pending.take(write.connection, request):
            _apply(write, data)
    return bool(data)


def _check(unchecked: Owned, checked: list[tuple[str, Change]]) -> Iterator[None]:
    for part in _split((owned, weight(owned[1])) for owned in unchecked):
        if checked:
            yield None
        for user, change in part:
            records.check_user(user)
            try:
                checked.append((user, checking.cleaned(user, change)))
            except Invalid as error:
                field = f"posts.{len(checked)}.{error.field}" if len(unchecked) > 1 else error.field
                raise type(error)(error.message, field) from None


def _in_parts(
    db: Database, changes: Owned, default_private: bool, create: bool = True, dry_run: bool = False
) -> Steps[Written]:
    with db.snapshot() as connection:
        plan = Plan(read_state(connection).salt, default_private, create)
    outcomes: list[Outcome] = []
    for start in range(0, len(changes), _POSTS_A_READ):
        some = changes[start : start + _POSTS_A_READ]
        with db.snapshot() as connection:
            plan.read(connection, some)
        outcomes += [plan.apply(user, change) for user, change in some]
        yield None
    if not dry_run:
        parts = [orjson.dumps([default_private, create, part]) for part in _split(_work(changes, outcomes, plan.now))]
        yield from _store(db, parts)
    yield plan.summary(outcomes)


def _store(db: Database, parts: list[bytes]) -> Iterator[None]:
    if len(parts) == 1:
        with writing(db) as write:
            _apply(write, parts[0])
    elif parts:
        with db.transaction() as connection:
            request = pending.add(connection, parts)
        yield None
        while apply_next_part(db, request):
            yield None


def _work(changes: Owned, outcomes: list[Outcome], now: float) -> Iterator[tuple[tuple[object, ...], int]]:
    """The changes that have an effect, with their weights. Each is dated, so that it loses to what comes meanwhile."""
    for (user, change), (before, after, _) in zip(changes, outcomes, strict=True):
        if before is after:
            continue
        moment = ordering.moment_of(change.modified, now)
        if change.modified is None:
            stamps = (post.modified or now for post in (before, after) if post)
            moment = math.nextafter(max(now, *stamps), math.inf)
        if isinstance(change, PostWrite) and change.private is False and after and after.private:
            change = replace(change, private=None, time=after.time)
        undated = isinstance(change, PostWrite) and change.time == records.UNDATED
        work = weight(change) + (weight(before) if before and before != after else 0)
        yield (user, isinstance(change, Deletion), undated, replace(change, modified=moment)), work


def _apply(write: Write, part: bytes) -> None:
    default_private, create, entries = orjson.loads(part)
    changes: list[tuple[str, Change]] = []
    for user, deletion, undated, fields in entries:
        if undated:
            fields["time"] = records.UNDATED  # JSON has no infinity.
        changes.append((user, Deletion(**fields) if deletion else PostWrite(**fields)))
    commit(write, changes, default_private, create)


def _split(weighed: Iterable[tuple[Thing, int]]) -> Iterator[list[Thing]]:
    """Runs of things that one transaction can take."""
    part: list[Thing] = []
    total = 0
    for thing, size in weighed:
        if part and total + size > TRANSACTION_WEIGHT:
            yield part
            part, total = [], 0
        part.append(thing)
        total += size
    if part:
        yield part
