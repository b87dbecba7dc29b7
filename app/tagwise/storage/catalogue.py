"""Catalogue entries, hidden items and dismissals."""

from collections.abc import Sequence

import sqlalchemy as sa

from tagwise.records import Item
from tagwise.storage import names
from tagwise.storage.dialects import among
from tagwise.storage.revisions import Write
from tagwise.storage.schema import dismissals, items, users


def read_items(connection: sa.Connection, wanted: Sequence[str]) -> dict[str, Item]:
    """Each item as stored. One that is not stored has no words and no flags."""
    columns = items.c.name, items.c.title, items.c.text, items.c.catalogued, items.c.hidden
    rows = connection.execute(sa.select(*columns).where(among(connection, items.c.name, wanted)))
    return {name: Item(name, None, None, False, False) for name in wanted} | {row.name: Item(*row) for row in rows}


def save_items(write: Write, changed: Sequence[Item]) -> None:
    if not changed:
        return
    ids = names.intern_items(write, [item.item for item in changed])
    rows = [
        {"at": ids[item.item], "title": item.title, "text": item.text}
        | {"catalogued": item.catalogued, "hidden": item.hidden}
        for item in changed
    ]
    write.connection.execute(items.update().where(items.c.id == sa.bindparam("at")), rows)
    names.forget_unused_items(write.connection, ids.values())
    write.log("item", ids.values())


def hidden_items(connection: sa.Connection) -> list[str]:
    return list(connection.scalars(sa.select(items.c.name).where(items.c.hidden).order_by(items.c.id)))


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
    return list(connection.scalars(_dismissed_by(user).order_by(items.c.id)))


def _dismissed_by(user: str) -> sa.Select[str]:
    return (
        sa.select(items.c.name)
        .join_from(dismissals, items, items.c.id == dismissals.c.item_id)
        .join(users, users.c.id == dismissals.c.user_id)
        .where(users.c.name == user)
    )
