"""Surrogate ids for the names of users, items, tags and spellings. A name is kept only while something uses it."""

from collections.abc import Collection, Iterable
from functools import cache

import sqlalchemy as sa

from tagwise.core.text.folding import fold
from tagwise.storage import former_ids
from tagwise.storage.dialects import among, bulk_insert, where_among
from tagwise.storage.revisions import Counter, Write
from tagwise.storage.schema import (
    dismissals,
    entry_tags,
    items,
    merged_tags,
    merges,
    official_tags,
    posts,
    spellings,
    taggings,
    tags,
    users,
)


def find_users(connection: sa.Connection, names: Iterable[str]) -> dict[str, int]:
    return _find(connection, users.c.name, names)


def find_items(connection: sa.Connection, names: Iterable[str]) -> dict[str, int]:
    return _find(connection, items.c.name, names)


def intern_users(write: Write, names: Collection[str]) -> dict[str, int]:
    known, new = _number(write, "user", users.c.name, names)
    bulk_insert(write.connection, users, [(id, name) for name, id in new.items()])
    return known | new


def intern_items(write: Write, names: Collection[str]) -> dict[str, int]:
    known, new = _number(write, "item", items.c.name, names)
    bulk_insert(write.connection, items, [(id, name, None, None, False, False, None) for name, id in new.items()])
    return known | new


def intern_tags(write: Write, folded: Collection[str]) -> dict[str, int]:
    known, new = _number(write, "tag", tags.c.name, folded)
    bulk_insert(write.connection, tags, [(id, name) for name, id in new.items()])
    return known | new


def intern_spellings(write: Write, texts: Collection[str]) -> dict[str, int]:
    known, new = _number(write, "spelling", spellings.c.text, texts)
    tag_ids = intern_tags(write, [fold(text) for text in new])
    bulk_insert(write.connection, spellings, [(id, tag_ids[fold(text)], text) for text, id in new.items()])
    return known | new


def forget_unused_items(connection: sa.Connection, ids: Collection[int]) -> None:
    if ids:
        unused = _absent(items.c.id, posts.c.item_id), _absent(items.c.id, dismissals.c.item_id)
        plain = ~items.c.catalogued, ~items.c.hidden
        forget = items.delete().where(among(connection, items.c.id, ids), *plain, *unused)
        former_ids.remember(connection, "item", connection.execute(forget.returning(items.c.id, items.c.name)).all())


def forget_unused_spellings(connection: sa.Connection, ids: Collection[int]) -> None:
    if ids:
        unused = (
            _absent(spellings.c.id, table.c.spelling_id) for table in (taggings, entry_tags, merges, official_tags)
        )
        forget = spellings.delete().where(among(connection, spellings.c.id, ids), *unused)
        forget_unused_tags(connection, set(connection.scalars(forget.returning(spellings.c.tag_id))))


def forget_unused_tags(connection: sa.Connection, ids: Collection[int]) -> None:
    if ids:
        unused = _absent(tags.c.id, spellings.c.tag_id), _absent(tags.c.id, merged_tags.c.tag_id)
        forget = tags.delete().where(among(connection, tags.c.id, ids), *unused)
        former_ids.remember(connection, "tag", connection.execute(forget.returning(tags.c.id, tags.c.name)).all())


def _absent(id: sa.Column[int], reference: sa.Column[int]) -> sa.ColumnElement[bool]:
    return ~sa.exists().where(reference == id)


def _find(connection: sa.Connection, column: sa.Column[str], names: Iterable[str]) -> dict[str, int]:
    if not (wanted := set(names)):
        return {}
    return dict(where_among(connection, _ids_by(column), **{column.name: wanted}))


@cache
def _ids_by(column: sa.Column[str]) -> sa.Select[str, int]:
    return sa.select(column, column.table.c.id)


def _number(
    write: Write, counter: Counter, column: sa.Column[str], names: Collection[str]
) -> tuple[dict[str, int], dict[str, int]]:
    """The ids of the stored names, and for the others their former ids, or fresh ones in the order given."""
    known = _find(write.connection, column, names)
    new = [name for name in dict.fromkeys(names) if name not in known]
    former = former_ids.recall(write, counter, new)
    fresh = [name for name in new if name not in former]
    return known, former | {name: id for id, name in enumerate(fresh, write.take_ids(counter, len(fresh)))}
