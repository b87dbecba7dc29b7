"""A user's untagged posts, and the suggestions that they rejected for them."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from tagwise.storage.dialects import among
from tagwise.storage.schema import items, posts, rejections, taggings, users

UNTAGGED = ~sa.exists().where(taggings.c.post_id == posts.c.id, ~taggings.c.machine)
_SET_ASIDE = sa.exists().where(rejections.c.post_id == posts.c.id)


def posts_by(user: str) -> sa.ColumnElement[bool]:
    owner = users.alias()
    return posts.c.user_id == sa.select(owner.c.id).where(owner.c.name == user).scalar_subquery()


def backlog_of(user: str, rejected: bool) -> sa.ColumnElement[bool]:
    return posts_by(user) & UNTAGGED & (_SET_ASIDE if rejected else ~_SET_ASIDE)


def before(cursor: int | None) -> sa.ColumnElement[bool]:
    return sa.true() if cursor is None else posts.c.id < cursor


def count_posts(connection: sa.Connection, where: sa.ColumnElement[bool]) -> int:
    return connection.execute(sa.select(sa.func.count()).select_from(posts).where(where)).scalar_one()


def rejections_on(connection: sa.Connection, ids: Collection[int]) -> dict[int, list[str]]:
    rows = connection.execute(sa.select(rejections).where(among(connection, rejections.c.post_id, ids)))
    return {post: tags for post, tags in rows}


def rejections_by(connection: sa.Connection, user: str) -> dict[str, list[str]]:
    joined = rejections.join(posts, posts.c.id == rejections.c.post_id).join(items, items.c.id == posts.c.item_id)
    rows = connection.execute(sa.select(items.c.name, rejections.c.tags).select_from(joined).where(posts_by(user)))
    return {item: tags for item, tags in rows}


def save_rejection(connection: sa.Connection, post: int, tags: Sequence[str]) -> None:
    delete_rejections(connection, [post])
    connection.execute(rejections.insert().values(post_id=post, tags=list(tags)))


def delete_rejections(connection: sa.Connection, ids: Collection[int]) -> None:
    if ids:
        connection.execute(rejections.delete().where(among(connection, rejections.c.post_id, ids)))
