"""The write lock, the id counters and the change log.

Sequences commit out of order, so a follower that trusted them would skip writes. Revisions come from the one row
of `state`, which stays locked until commit: whoever sees revision n has seen every earlier one.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Literal

import sqlalchemy as sa

from tagwise.storage import dialects, directory
from tagwise.storage.database import PATIENT_WAIT, WAIT, Database
from tagwise.storage.schema import changes, state

Kind = Literal["post", "item", "erasure", "dismissal", "view", "vocabulary", "merge", "key", "model", "job", "reload"]
Counter = Literal["user", "item", "post", "tag", "spelling", "merge", "key", "model", "job"]

KEPT_REVISIONS = 100_000
"""A follower that is further behind than this reloads."""
PRUNE_EVERY = 100

_READ = sa.select(state)
_LOCK = _READ.with_for_update()


class Write:
    """A transaction that holds the write lock. Changes to `state` are saved with it."""

    def __init__(self, db: Database, connection: sa.Connection) -> None:
        self.db, self.connection = db, connection
        self._before = dict(connection.execute(_LOCK).mappings().one())
        self.state: dict[str, Any] = dict(self._before)
        self._entries: set[tuple[Kind, int, int]] = set()

    def next_id(self, counter: Counter) -> int:
        return int(self.state[f"next_{counter}"])

    def take_ids(self, counter: Counter, count: int = 1) -> int:
        """Take `count` consecutive ids, and return the first."""
        first = self.next_id(counter)
        self.state[f"next_{counter}"] = first + count
        return first

    def log(self, kind: Kind, subjects: Iterable[int], detail: int = 0) -> None:
        """Tell followers to read these rows again. The log holds ids only, so it never outlives an erased name."""
        entries = {(kind, subject, detail) for subject in subjects}
        if kind == "post":
            self.state["changed_posts"] += len(entries)
        self._entries |= entries

    def reload(self, changed_posts: int) -> None:
        """Tell followers that too much has changed to be listed."""
        self.state["changed_posts"] += changed_posts
        self.log("reload", [0])

    def save(self) -> None:
        if self._entries:
            revision = self.state["revision"] = self.state["revision"] + 1
            dialects.bulk_insert(self.connection, changes, ((revision, *entry) for entry in sorted(self._entries)))
            directory.announce(self.db, self.connection, revision)
            if revision % PRUNE_EVERY == 0 and revision > KEPT_REVISIONS:
                self.state["pruned_revision"] = revision - KEPT_REVISIONS
                self.connection.execute(changes.delete().where(changes.c.revision <= revision - KEPT_REVISIONS))
        if changed := {name: value for name, value in self.state.items() if value != self._before[name]}:
            self.connection.execute(state.update(), changed)


@contextmanager
def writing(db: Database, *, patient: bool = False, connection: sa.Connection | None = None) -> Iterator[Write]:
    """Hold the write lock, and commit when the block ends. Pass a connection that has temporary tables to read."""
    with db.connect() if connection is None else nullcontext(connection) as held:
        dialects.begin_write(held, PATIENT_WAIT if patient else WAIT)
        write = Write(db, held)
        yield write
        write.save()
        held.commit()


def read_state(connection: sa.Connection) -> sa.Row[Any]:
    return connection.execute(_READ).one()
