"""A site's vocabulary. An official tag holds a spelling, so it has an id before any post uses it."""

from typing import NamedTuple

import sqlalchemy as sa

from tagwise.storage import dialects, names
from tagwise.storage.revisions import Write
from tagwise.storage.schema import official_tags, spellings, vocabulary


class Official(NamedTuple):
    spelling: int
    tag: int
    text: str
    description: str | None


class StoredVocabulary(NamedTuple):
    official: list[Official]
    closed: bool
    blocked: list[str]


def read_vocabulary(connection: sa.Connection) -> StoredVocabulary:
    official = (
        sa.select(spellings.c.id, spellings.c.tag_id, spellings.c.text, official_tags.c.description)
        .join_from(official_tags, spellings, spellings.c.id == official_tags.c.spelling_id)
        .order_by(official_tags.c.position)
    )
    closed, blocked = connection.execute(sa.select(vocabulary.c.closed, vocabulary.c.blocked)).first() or (False, [])
    return StoredVocabulary([Official(*row) for row in connection.execute(official)], closed, blocked)


def save_vocabulary(write: Write, descriptions: dict[str, str | None], closed: bool, blocked: list[str]) -> None:
    connection = write.connection
    former = connection.scalars(official_tags.delete().returning(official_tags.c.spelling_id)).all()
    ids = names.intern_spellings(write, descriptions)
    rows = [(ids[text], position, description) for position, (text, description) in enumerate(descriptions.items())]
    dialects.bulk_insert(connection, official_tags, rows)
    names.forget_unused_spellings(connection, former)
    connection.execute(vocabulary.delete())
    connection.execute(vocabulary.insert().values(id=1, closed=closed, blocked=blocked))
    write.log("vocabulary", [0])
