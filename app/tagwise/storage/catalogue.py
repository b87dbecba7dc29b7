"""Catalogue entries, hidden items and dismissals."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from tagwise.records import Item, from_micros, to_micros
from tagwise.storage import names
from tagwise.storage.dialects import among, bulk_insert
from tagwise.storage.revisions import Write
from tagwise.storage.schema import dismissals, entry_tags, items, spellings, users

_TAGS = (
    sa.select(entry_tags.c.item_id, spellings)
    .join_from(entry_tags, spellings, spellings.c.id == entry_tags.c.spelling_id)
    .order_by(entry_tags.c.item_id, entry_tags.c.position)
)


def read_items(connection: sa.Connection, wanted: Sequence[str]) -> dict[str, Item]:
    """Each item as stored. One that is not stored has no words and no flags."""
    stored = stored_items(connection, sa.select(items).where(among(connection, items.c.name, wanted)))
    return {name: Item(name, None, None, False, False) for name in wanted} | {it.item: it for it in stored.values()}


def stored_items(connection: sa.Connection, query: sa.Select[Any]) -> dict[int, Item]:
    """By id, from a query of the items' table."""
    rows: Sequence[Any] = connection.execute(query).all()
    tags = read_tags(connection, [row.id for row in rows if row.catalogued])
    return {
        row.id: Item(
            row.name,
            row.title,
            row.text,
            row.catalogued,
            row.hidden,
            tuple(text for *_, text in tags.get(row.id, ())),
            from_micros(row.time),
        )
        for row in rows
    }


def read_tags(connection: sa.Connection, ids: Collection[int]) -> dict[int, list[tuple[int, int, str]]]:
    """Each entry's (spelling id, tag id, spelling), in the order given."""
    found: dict[int, list[tuple[int, int, str]]] = {}
    for item, spelling, tag, text in connection.execute(_TAGS.where(among(connection, entry_tags.c.item_id, ids))):
        found.setdefault(item, []).append((spelling, tag, text))
    return found


def save_items(write: Write, changed: Sequence[Item]) -> None:
    if not changed:
        return
    ids = names.intern_items(write, [item.item for item in changed])
    rows = [
        {"at": ids[item.item], "title": item.title, "text": item.text}
        | {"catalogued": item.catalogued, "hidden": item.hidden, "time": to_micros(item.time)}
        for item in changed
    ]
    write.connection.execute(items.update().where(items.c.id == sa.bindparam("at")), rows)
    _save_tags(write, {ids[item.item]: item.tags for item in changed})
    names.forget_unused_items(write.connection, ids.values())
    write.log("item", ids.values())


def _save_tags(write: Write, tags: dict[int, tuple[str, ...]]) -> None:
    connection = write.connection
    old = entry_tags.delete().where(among(connection, entry_tags.c.item_id, tags)).returning(entry_tags.c.spelling_id)
    dropped = set(connection.scalars(old))
    ids = names.intern_spellings(write, [text for texts in tags.values() for text in texts])
    rows = [(item, at, ids[text]) for item, texts in tags.items() for at, text in enumerate(texts)]
    bulk_insert(connection, entry_tags, rows)
    names.forget_unused_spellings(connection, dropped)


def hidden_items(connection: sa.Connection) -> list[str]:
    return sorted(connection.scalars(sa.select(items.c.name).where(items.c.hidden)))


def set_dismissed(write: Write, user: str, item: str, dismissed: bool) -> None:
    connection = write.connection
    if bool(connection.scalar(_dismissed_by(user).where(items.c.name == item))) == dismissed:
        return
    user_id, item_id = names.intern_users(write, [user])[user], names.intern_items(write, [item])[item]
    if dismissed:
        connection.execute(dismissals.insert().values(user_id=user_id, item_id=item_id))
    else:
        connection.execute(dismissals.delete().filter_by(user_id=user_id, item_id=item_id))
        names.forget_unused_items(connection, [item_id])
    write.log("dismissal", [user_id], item_id)


def dismissed_items(connection: sa.Connection, user: str) -> list[str]:
    return sorted(connection.scalars(_dismissed_by(user)))


def _dismissed_by(user: str) -> sa.Select[str]:
    return (
        sa.select(items.c.name)
        .join_from(dismissals, items, items.c.id == dismissals.c.item_id)
        .join(users, users.c.id == dismissals.c.user_id)
        .where(users.c.name == user)
    )
