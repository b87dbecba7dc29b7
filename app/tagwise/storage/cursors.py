"""Where a page of one user's posts ends, said in terms of that user's posts alone.

A post's id would tell how many others were written before it, private ones included. A cursor holds the number of the
user's older posts instead, and a hash of the item on each side of the cut, by which it finds its place after deletes.
"""

import re
import zlib

import sqlalchemy as sa

from tagwise.errors import Invalid
from tagwise.storage.schema import items, posts, users

_SHAPE = re.compile("([0-9]{1,9})-([0-9a-f]{8})-([0-9a-f]{8})")
_SEARCHED = 1000


def _mark(item: str) -> str:
    return f"{zlib.crc32(item.encode()):08x}"


def _by(user: str) -> sa.ColumnElement[bool]:
    return posts.c.user_id == sa.select(users.c.id).where(users.c.name == user).scalar_subquery()


def _back_from(connection: sa.Connection, user: str, post: int | None, n: int) -> list[tuple[int, str]]:
    """The user's posts from an id down, each with its item's mark."""
    rows = sa.select(posts.c.id, items.c.name).join_from(posts, items, items.c.id == posts.c.item_id)
    rows = rows.where(_by(user), sa.true() if post is None else posts.c.id <= post).order_by(posts.c.id.desc())
    return [(id, _mark(item)) for id, item in connection.execute(rows.limit(n))]


def cursor_after(connection: sa.Connection, user: str, post: int) -> str:
    """The cursor from which the posts before this one follow."""
    older = connection.scalar(sa.select(sa.func.count()).where(_by(user), posts.c.id < post))
    marks = [mark for _, mark in _back_from(connection, user, post, 2)]
    return f"{older}-{marks[0]}-{marks[-1]}"


def position_of(connection: sa.Connection, user: str, cursor: str | None) -> int | None:
    """The id below which a cursor's posts lie, or None for all."""
    if not cursor:
        return None
    if not (parts := _SHAPE.fullmatch(cursor)):
        raise Invalid("is not the `next` of an earlier page", "cursor")
    older, last_shown, next_up = int(parts[1]), parts[2], parts[3]
    # Deletes only move the cut to a lower rank, and new posts come after it.
    ranked = sa.select(posts.c.id).where(_by(user)).order_by(posts.c.id).limit(1)
    highest = connection.scalar(ranked.offset(older))
    for n in 2, _SEARCHED:
        for id, mark in _back_from(connection, user, highest, n):
            if mark in (last_shown, next_up):
                return id + (mark != last_shown)
    return connection.execute(ranked.offset(max(older - 1, 0))).scalar()
