"""Reading, saving and deleting whole posts."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from tagwise.records import Post, from_micros, to_micros
from tagwise.storage import backlog, names
from tagwise.storage.dialects import among, bulk_insert
from tagwise.storage.revisions import Write
from tagwise.storage.schema import items, posts, spellings, taggings, users

_POSTS = (
    sa.select(posts.c.id, users.c.name, items.c.name, posts.c.time, posts.c.title, posts.c.text, posts.c.private)
    .join_from(posts, users, users.c.id == posts.c.user_id)
    .join(items, items.c.id == posts.c.item_id)
)
_TAGS = (
    sa.select(taggings.c.post_id, taggings.c.machine, spellings.c.text)
    .join_from(taggings, spellings, spellings.c.id == taggings.c.spelling_id)
    .order_by(taggings.c.post_id, taggings.c.position)
)


def read_posts(
    connection: sa.Connection, where: sa.ColumnElement[bool], limit: int | None = None, newest_first: bool = False
) -> dict[int, Post]:
    """Posts by id, in the order in which they were first written, or its reverse."""
    order = posts.c.id.desc() if newest_first else posts.c.id.asc()
    rows = connection.execute(_POSTS.where(where).order_by(order).limit(limit)).all()
    tags: dict[tuple[int, bool], list[str]] = defaultdict(list)
    if rows:
        wanted = among(connection, taggings.c.post_id, [row.id for row in rows])
        for post, machine, spelling in connection.execute(_TAGS.where(wanted)):
            tags[post, machine].append(spelling)
    return {
        id: Post(user, item, tuple(tags[id, False]), from_micros(time), title, text, private, tuple(tags[id, True]))
        for id, user, item, time, title, text, private in rows
    }


def posts_of(
    connection: sa.Connection, user: str, limit: int | None = None, before: int | None = None, untagged: bool = False
) -> dict[int, Post]:
    """A user's posts, last written first. An untagged post has no tag from a person."""
    id = names.find_users(connection, [user]).get(user)
    if id is None:
        return {}
    where = posts.c.user_id == id
    if before is not None:
        where &= posts.c.id < before
    if untagged:
        where &= backlog.UNTAGGED
    return read_posts(connection, where, limit, newest_first=True)


def find_posts(connection: sa.Connection, pairs: Collection[tuple[str, str]]) -> dict[int, Post]:
    """The stored posts among these (user, item) pairs."""
    item_ids = names.find_items(connection, (item for _, item in pairs))
    user_ids = names.find_users(connection, (user for user, item in pairs if item in item_ids))
    if not user_ids:
        return {}
    wanted = {(user_ids.get(user), item_ids.get(item)) for user, item in pairs}
    candidates = sa.select(posts.c.id, posts.c.user_id, posts.c.item_id).where(
        among(connection, posts.c.item_id, item_ids.values()), among(connection, posts.c.user_id, user_ids.values())
    )
    ids = [id for id, user, item in connection.execute(candidates) if (user, item) in wanted]
    return read_posts(connection, among(connection, posts.c.id, ids)) if ids else {}


def save_posts(write: Write, added: Sequence[Post], updated: dict[int, Post], deleted: Collection[int] = ()) -> None:
    connection = write.connection
    saved = updated | dict(enumerate(added, write.take_ids("post", len(added))))
    user_ids = names.intern_users(write, [post.user for post in saved.values()])
    item_ids = names.intern_items(write, [post.item for post in saved.values()])
    spelling_ids = names.intern_spellings(write, [t for post in saved.values() for t in post.tags + post.machine_tags])
    old_items, old_spellings = _delete_rows(connection, [*updated, *deleted])
    backlog.delete_rejections(connection, deleted)
    post_rows = [
        (id, user_ids[post.user], item_ids[post.item], to_micros(post.time), post.private, post.title, post.text)
        for id, post in saved.items()
    ]
    tagging_rows = [
        (id, position, spelling_ids[tag], position >= len(post.tags))
        for id, post in saved.items()
        for position, tag in enumerate(post.tags + post.machine_tags)
    ]
    bulk_insert(connection, posts, post_rows)
    bulk_insert(connection, taggings, tagging_rows)
    names.forget_unused_items(connection, old_items - set(item_ids.values()))
    names.forget_unused_spellings(connection, old_spellings - set(spelling_ids.values()))
    write.log("post", [*saved, *deleted])


def delete_posts_of(connection: sa.Connection, user: int) -> int:
    """Delete all of a user's posts without logging each, and return their number."""
    ids = connection.scalars(sa.select(posts.c.id).where(posts.c.user_id == user)).all()
    old_items, old_spellings = _delete_rows(connection, ids)
    backlog.delete_rejections(connection, ids)
    names.forget_unused_items(connection, old_items)
    names.forget_unused_spellings(connection, old_spellings)
    return len(ids)


def _delete_rows(connection: sa.Connection, ids: Collection[int]) -> tuple[set[int], set[int]]:
    """Delete posts, and return the items and spellings that they used."""
    if not ids:
        return set(), set()
    of_posts = posts.delete().where(among(connection, posts.c.id, ids)).returning(posts.c.item_id)
    of_tags = taggings.delete().where(among(connection, taggings.c.post_id, ids)).returning(taggings.c.spelling_id)
    return set(connection.scalars(of_posts)), set(connection.scalars(of_tags))
