"""Stored vectors. Triggers delete one with its post, item or tag, and when the words of a post or an item change."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from tagwise.core.library.vectors import ITEM, POST
from tagwise.core.text.passages import Page
from tagwise.storage.dialects import among, bulk_insert
from tagwise.storage.revisions import Write
from tagwise.storage.schema import items, posts, tags, vectors

_PAGES = {
    POST: sa.select(posts.c.id, posts.c.title, items.c.name, posts.c.text).join(items, items.c.id == posts.c.item_id),
    ITEM: sa.select(items.c.id, items.c.title, items.c.name, items.c.text),
}


class Stored(NamedTuple):
    subject: int
    digest: int
    vector: bytes


def read_pages(connection: sa.Connection, kind: int, ids: Collection[int]) -> dict[int, Page]:
    """The words of those posts or items that have any."""
    query = _PAGES[kind]
    rows = connection.execute(query.where(among(connection, query.selected_columns[0], ids)))
    return {id: Page(title, item, text) for id, title, item, text in rows if title or text}


def read_vectors(connection: sa.Connection, encoder: int, kind: int, ids: Collection[int]) -> list[Stored]:
    query = sa.select(vectors.c.subject, vectors.c.digest, vectors.c.vector)
    where = vectors.c.kind == kind, among(connection, vectors.c.subject, ids), vectors.c.encoder == encoder
    return [Stored(*row) for row in connection.execute(query.where(*where))]


def find_vectors(connection: sa.Connection, encoder: int, digests: Collection[int]) -> dict[int, bytes]:
    """Vectors that were made from these same words, for whatever subject."""
    query = sa.select(vectors.c.digest, vectors.c.vector).where(among(connection, vectors.c.digest, digests))
    return {digest: vector for digest, vector in connection.execute(query.where(vectors.c.encoder == encoder))}


def save_vectors(write: Write, encoder: int, kind: int, made: Sequence[Stored]) -> None:
    """Store those whose subject still has the words that they were made from. The lock keeps that true."""
    connection, ids = write.connection, [each.subject for each in made]
    if kind in _PAGES:
        digests = {id: page.digest for id, page in read_pages(connection, kind, ids).items()}
        current = [each for each in made if digests.get(each.subject) == each.digest]
    else:
        present = set(connection.scalars(sa.select(tags.c.id).where(among(connection, tags.c.id, ids))))
        current = [each for each in made if each.subject in present]
    replaced = among(connection, vectors.c.subject, [each.subject for each in current])
    connection.execute(vectors.delete().where(vectors.c.kind == kind, replaced))
    bulk_insert(connection, vectors, [(kind, id, encoder, digest, vector) for id, digest, vector in current])
