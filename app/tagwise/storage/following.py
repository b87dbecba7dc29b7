"""What a follower reads: the present state of everything that has changed since its revision.

Reading states rather than replaying edits makes it harmless to hear of a change twice.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from tagwise.records import Key
from tagwise.storage import catalogue, keys, views, vocabulary
from tagwise.storage.database import Database
from tagwise.storage.dialects import among, where_among
from tagwise.storage.merges import Alias
from tagwise.storage.retagging import Retagging, read_retagging
from tagwise.storage.revisions import read_state
from tagwise.storage.schema import changes, dismissals, items, posts, spellings, taggings, users
from tagwise.storage.views import View
from tagwise.storage.vocabulary import StoredVocabulary

_TAGS = (
    sa.select(taggings.c.post_id, spellings)
    .join_from(taggings, spellings, spellings.c.id == taggings.c.spelling_id)
    .where(~taggings.c.machine)
    .order_by(taggings.c.post_id, taggings.c.position)
)
_POSTS = sa.select(*(column for column in posts.c if column is not posts.c.modified)).order_by(posts.c.id)
_USERS, _ITEMS = (sa.select(table).order_by(table.c.id) for table in (users, items))
_LOG = sa.select(*changes.c["kind", "subject", "detail"]).where(changes.c.revision > sa.bindparam("since"))
Records = Sequence[sa.Row[*tuple[Any, ...]]]


@dataclass
class Changes:
    revision: int
    active_model: int | None
    complete: bool
    """False if the log no longer reaches back to the follower, or the database has gone back in time."""
    logged: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The ids named in the log, by kind. Those with no row below have been deleted."""
    posts: Records = ()
    tags: dict[int, list[tuple[int, int, str]]] = field(default_factory=lambda: defaultdict(list))
    """Each post's (spelling id, tag id, spelling)."""
    users: Records = ()
    items: Records = ()
    entry_tags: dict[int, list[tuple[int, int, str]]] = field(default_factory=dict)
    """The same for each logged item."""
    views: dict[int, list[View]] = field(default_factory=dict)
    """All that each logged viewer has."""
    dismissals: dict[tuple[int, int], bool] = field(default_factory=dict)
    keys: dict[str, Key] = field(default_factory=dict)
    vocabulary: StoredVocabulary | None = None
    retagging: Retagging | None = None


def read_revision(db: Database) -> int:
    with db.connect() as connection:
        return int(read_state(connection).revision)


def read_changes(db: Database, since: int, aliases: dict[int, Alias]) -> Changes:
    """`since` and `aliases` are the follower's revision, and the merges that it has applied."""
    with db.snapshot() as connection:
        state = read_state(connection)
        found = Changes(state.revision, state.active_model, state.pruned_revision <= since <= state.revision)
        for kind, subject, detail in connection.execute(_LOG, {"since": since}).all():
            found.logged[kind].add(subject)
            if kind == "dismissal":
                found.dismissals[subject, detail] = False
        _read_rows(connection, found)
        if found.logged["merge"]:
            found.retagging = read_retagging(connection, aliases)
    return found


def _read_rows(connection: sa.Connection, found: Changes) -> None:
    logged = found.logged
    found.posts = _by_id(connection, _POSTS, logged["post"])
    if found.posts:
        for post, *tag in where_among(connection, _TAGS, post_id=logged["post"]):
            found.tags[post].append(tuple(tag))
    if found.dismissals:
        of_users = among(connection, dismissals.c.user_id, logged["dismissal"])
        of_items = among(connection, dismissals.c.item_id, {item for _, item in found.dismissals})
        for user, item in connection.execute(sa.select(dismissals).where(of_users, of_items)):
            found.dismissals[user, item] = True
    pairs = [*((post.user_id, post.item_id) for post in found.posts), *found.dismissals]
    if logged["item"]:
        found.entry_tags = catalogue.read_tags(connection, logged["item"])
    if logged["view"]:
        found.views = views.read_views(connection, logged["view"])
    found.users = _by_id(connection, _USERS, {user for user, _ in pairs} | logged["view"])
    found.items = _by_id(connection, _ITEMS, logged["item"] | {item for _, item in pairs})
    if logged["vocabulary"]:
        found.vocabulary = vocabulary.read_vocabulary(connection)
    if logged["key"]:
        found.keys = keys.read_keys(connection, logged["key"])


def _by_id(connection: sa.Connection, query: sa.Select[Any], ids: Collection[int]) -> Records:
    return where_among(connection, query, id=ids) if ids else ()
