"""Everything stored, a page at a time and in the order of its creation."""

from collections.abc import Iterator

import sqlalchemy as sa

from tagwise.records import CatalogueEntry, Post
from tagwise.storage.catalogue import stored_items
from tagwise.storage.posts import read_posts
from tagwise.storage.schema import items, posts, users

_PAGE = 5000


def all_posts(connection: sa.Connection, user: str | None) -> Iterator[Post]:
    owned = posts.c.user_id == sa.select(users.c.id).where(users.c.name == user).scalar_subquery()
    last = -1
    while page := read_posts(connection, sa.and_(posts.c.id > last, sa.true() if user is None else owned), _PAGE):
        yield from (page[id] for id in sorted(page))
        last = max(page)


def all_entries(connection: sa.Connection) -> Iterator[CatalogueEntry]:
    query, last = sa.select(items).where(items.c.catalogued).order_by(items.c.id).limit(_PAGE), -1
    while page := stored_items(connection, query.where(items.c.id > last)):
        yield from (CatalogueEntry(it.item, it.title, it.text, it.tags, it.time) for it in page.values())
        last = max(page)
