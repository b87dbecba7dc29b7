"""Everything stored, a page at a time and in the order of its creation."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import sqlalchemy as sa

from tagwise.core.numeric.arrays import Array, Longs
from tagwise.records import CatalogueEntry, Post, from_micros
from tagwise.storage.backlog import posts_by
from tagwise.storage.catalogue import stored_items
from tagwise.storage.posts import read_posts
from tagwise.storage.revisions import read_state
from tagwise.storage.scanning import read_integers, scan_rows
from tagwise.storage.schema import items, posts, spellings, taggings, users

_PAGE = 5000
_POSTS = (
    sa.select(posts.c.id, users.c.name, items.c.name, *posts.c["time", "title", "text", "private"])
    .join_from(posts, users, users.c.id == posts.c.user_id)
    .join(items, items.c.id == posts.c.item_id)
    .order_by(posts.c.id)
)


def all_posts(connection: sa.Connection, user: str | None) -> Iterator[Post]:
    return _everybodys(connection) if user is None else _of_user(connection, user)


def _of_user(connection: sa.Connection, user: str) -> Iterator[Post]:
    last = -1
    while page := read_posts(connection, posts_by(user) & (posts.c.id > last), _PAGE):
        yield from page.values()
        last = max(page)


def _everybodys(connection: sa.Connection) -> Iterator[Post]:
    """Taggings are read as arrays of ids, since a row for each would take most of the time."""
    spelled = np.empty(read_state(connection).next_spelling, object)
    for ids, texts in scan_rows(connection, sa.select(spellings.c.id, spellings.c.text), _PAGE):
        spelled[list(ids)] = texts
    last = -1
    while page := connection.execute(_POSTS.where(posts.c.id > last).limit(_PAGE)).all():
        ids, last = np.array([row[0] for row in page]), page[-1][0]
        typed, guessed = _tags_of(connection, ids, spelled)
        for (_, user, item, time, title, text, private), tags, machine in zip(page, typed, guessed, strict=True):
            yield Post(user, item, tags, from_micros(time), title, text, private, machine)


def _tags_of(connection: sa.Connection, ids: Longs, spelled: Array) -> Iterator[list[tuple[str, ...]]]:
    """The tags of each of a run of posts, and then their machine tags."""
    columns = *taggings.c["post_id", "position", "spelling_id"], sa.cast(taggings.c.machine, sa.Integer)
    within = taggings.c.post_id.between(int(ids[0]), int(ids[-1]))
    post, position, spelling, machine = read_integers(connection, *columns, where=within)
    order = np.lexsort((position, post))
    for kind in order[machine[order] == 0], order[machine[order] == 1]:
        texts, ends = tuple(spelled[spelling[kind]]), post[kind].searchsorted(ids, "right").tolist()
        yield [texts[start:end] for start, end in pairwise([0, *ends])]


def all_entries(connection: sa.Connection) -> Iterator[CatalogueEntry]:
    query, last = sa.select(items).where(items.c.catalogued).order_by(items.c.id).limit(_PAGE), -1
    while page := stored_items(connection, query.where(items.c.id > last)):
        yield from (CatalogueEntry(it.item, it.title, it.text, it.tags, it.time) for it in page.values())
        last = max(page)
