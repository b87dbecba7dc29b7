"""Changes applied in order to the stored posts, in memory, and then saved together."""

import time
from collections.abc import Iterable
from typing import NamedTuple

import sqlalchemy as sa

from tagwise.records import Deleted, Deletion, Post, Written
from tagwise.services.writing import ordering
from tagwise.services.writing.checking import Change, Owned
from tagwise.storage import posts, tombstones
from tagwise.storage.revisions import Write
from tagwise.storage.tombstones import Tombstone
from tagwise.storage.withdrawing import withdraw

Pair = tuple[str, str]


class Outcome(NamedTuple):
    before: Post | None
    after: Post | None
    ignored: bool

    def as_deleted(self) -> Deleted:
        return Deleted(self.before is not None and not self.ignored, self.ignored, self.after)


class Plan:
    def __init__(self, salt: str, default_private: bool, create: bool = True) -> None:
        self.now = time.time()
        self._salt, self._default_private, self._create = salt, default_private, create
        self._stored: dict[Pair, tuple[int, Post]] = {}
        self._posts: dict[Pair, Post | None] = {}
        """Each post as it will be."""
        self._stones: dict[Pair, Tombstone] = {}
        """Under an empty item stands the user's erasure."""
        self._deleted: set[Pair] = set()
        self._accepted: set[Pair] = set()
        self._ignored: dict[Pair, None] = {}

    def read(self, connection: sa.Connection, changes: Owned) -> None:
        """Read what the changes apply to."""
        pairs = [(user, change.item) for user, change in changes if (user, change.item) not in self._posts]
        self._posts |= dict.fromkeys(pairs)
        for id, post in posts.find_posts(connection, pairs).items():
            self._stored[post.user, post.item] = id, post
            self._posts[post.user, post.item] = post
        absent = [pair for pair in pairs if pair not in self._stored]
        users = {(user, "") for user, change in changes if change.modified is not None}
        wanted = {self._digest(pair): pair for pair in (*absent, *users)}
        self._stones |= {wanted[digest]: stone for digest, stone in tombstones.find(connection, wanted).items()}

    def apply(self, user: str, change: Change) -> Outcome:
        pair = user, change.item
        before, stone = self._posts[pair], self._stones.get(pair)
        if ordering.is_late(change.modified, self.now, before, stone, self._stones.get((user, ""))):
            self._ignored[pair] = None
            return Outcome(before, before, True)
        after = None
        if isinstance(change, Deletion):
            self._stones[pair] = ordering.tombstone_of(before, change.modified, self.now, stone)
            self._deleted.add(pair)
        elif before:
            after = ordering.next_version(before, change, self.now)
            if after == before and (change.modified is None or after.modified == before.modified):
                after = before
        elif self._create:
            after = ordering.first_version(user, change, self.now, self._default_private, stone)
        self._posts[pair] = after
        self._accepted.add(pair)
        return Outcome(before, after, False)

    def summary(self, outcomes: Iterable[Outcome]) -> Written:
        written = Written(posts=[outcome.after for outcome in outcomes if outcome.after])
        written.ignored_items = [item for user, item in self._ignored if (user, item) not in self._accepted]
        for pair, post in self._posts.items():
            if pair not in self._stored:
                written.added += post is not None
            elif post is None:
                written.deleted_items.append(pair[1])
            elif post != self._stored[pair][1]:
                written.updated += 1
            else:
                written.unchanged += pair in self._accepted
        written.deleted, written.ignored = len(written.deleted_items), len(written.ignored_items)
        return written

    def save(self, write: Write) -> None:
        added = [post for pair, post in self._posts.items() if post and pair not in self._stored]
        updated, repeated, deleted, withdrawn = {}, {}, [], []
        for pair, (id, stored) in self._stored.items():
            post = self._posts[pair]
            if post is None:
                deleted.append(id)
            elif post != stored:
                updated[id] = post
            elif post.modified != stored.modified:
                repeated[id] = post.modified
            if post is None or (post.private and not stored.private):
                withdrawn.append(id)
        posts.save_posts(write, added, updated, deleted)
        posts.set_modified(write.connection, repeated)
        withdraw(write, withdrawn)
        revived = [self._digest(pair) for pair in self._stones if self._posts.get(pair)]
        tombstones.delete(write.connection, revived)
        buried = {self._digest(pair): self._stones[pair] for pair in self._deleted if not self._posts[pair]}
        tombstones.save(write.connection, buried)

    def _digest(self, pair: Pair) -> int:
        return tombstones.digest(self._salt, *pair)


def commit(write: Write, changes: Owned, default_private: bool, create: bool = True) -> tuple[Plan, list[Outcome]]:
    """Apply checked changes within one transaction."""
    plan = Plan(write.state["salt"], default_private, create)
    plan.read(write.connection, changes)
    outcomes = [plan.apply(user, change) for user, change in changes]
    plan.save(write)
    return plan, outcomes
