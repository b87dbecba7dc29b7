"""Reading, saving and deleting whole posts."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import sqlalchemy as sa

from tagwise.records import Post, from_micros, to_micros
from tagwise.storage import backlog, names
from tagwise.storage.dialects import among, bulk_insert, where_among
from tagwise.storage.revisions import Write
from tagwise.storage.schema import items, posts, spellings, taggings, users

_POSTS = (
    sa.select(posts.c.id, users.c.name, items.c.name, posts.c.time, posts.c.title, posts.c.text, posts.c.private)
    .add_columns(posts.c.modified)
    .join_from(posts, users, users.c.id == posts.c.user_id)
    .join(items, items.c.id == posts.c.item_id)
)
_TAGS = (
    sa.select(taggings.c.post_id, taggings.c.machine, spellings.c.text)
    .join_from(taggings, spellings, spellings.c.id == taggings.c.spelling_id)
    .order_by(taggings.c.post_id, taggings.c.position)
)
_PAIRS = sa.select(posts.c.id, posts.c.user_id, posts.c.item_id)
_EDITED = "time", "private", "title", "text", "modified"
_UPDATE = posts.update().where(posts.c.id == sa.bindparam("at"))


def read_posts(
    connection: sa.Connection, where: sa.ColumnElement[bool], limit: int | None = None, newest_first: bool = False
) -> dict[int, Post]:
    """Posts by id, in the order in which they were first written, or its reverse."""
    order = posts.c.id.desc() if newest_first else posts.c.id.asc()
    rows = connection.execute(_POSTS.where(where).order_by(order).limit(limit)).all()
    tags: dict[tuple[int, bool], list[str]] = defaultdict(list)
    if rows:
        for post, machine, spelling in where_among(connection, _TAGS, post_id=[row.id for row in rows]):
            tags[post, machine].append(spelling)
    return {
        id: Post(user, item, (*tags[id, False],), from_micros(time), title, text, private, (*tags[id, True],), modified)
        for id, user, item, time, title, text, private, modified in rows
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


def items_of(connection: sa.Connection, user: str) -> Sequence[str]:
    named = sa.select(items.c.name).join_from(posts, items, items.c.id == posts.c.item_id)
    return connection.scalars(named.where(backlog.posts_by(user)).order_by(posts.c.id.desc())).all()


def find_posts(connection: sa.Connection, pairs: Collection[tuple[str, str]]) -> dict[int, Post]:
    """The stored posts among these (user, item) pairs."""
    return posts_by_id(connection, _find_ids(connection, pairs))


def posts_by_id(connection: sa.Connection, ids: Collection[int]) -> dict[int, Post]:
    return read_posts(connection, among(connection, posts.c.id, ids)) if ids else {}


def count_taggings(connection: sa.Connection, pairs: Collection[tuple[str, str]]) -> int:
    theirs = among(connection, taggings.c.post_id, _find_ids(connection, pairs))
    return connection.execute(sa.select(sa.func.count()).select_from(taggings).where(theirs)).scalar_one()


def sizes_of(connection: sa.Connection, user: str, limit: int) -> dict[int, int]:
    """The number of tags on each of the user's last posts, by id."""
    tags = sa.select(sa.func.count()).where(taggings.c.post_id == posts.c.id).scalar_subquery()
    last = sa.select(posts.c.id, tags).where(backlog.posts_by(user)).order_by(posts.c.id.desc()).limit(limit)
    return {id: count for id, count in connection.execute(last)}


def save_posts(write: Write, added: Sequence[Post], updated: dict[int, Post], deleted: Collection[int] = ()) -> None:
    connection = write.connection
    new = dict(enumerate(added, write.take_ids("post", len(added))))
    saved = updated | new
    user_ids = names.intern_users(write, [post.user for post in added])
    item_ids = names.intern_items(write, [post.item for post in added])
    spelling_ids = names.intern_spellings(write, [t for post in saved.values() for t in post.tags + post.machine_tags])
    old_items, old_spellings = _delete_posts(connection, deleted), _delete_taggings(connection, [*updated, *deleted])
    if updated:
        edits = [{"at": id} | dict(zip(_EDITED, _values(post), strict=True)) for id, post in updated.items()]
        connection.execute(_UPDATE, edits)
    post_rows = [(id, user_ids[post.user], item_ids[post.item], *_values(post)) for id, post in new.items()]
    tagging_rows = [
        (id, position, spelling_ids[tag], position >= len(post.tags))
        for id, post in saved.items()
        for position, tag in enumerate(post.tags + post.machine_tags)
    ]
    bulk_insert(connection, posts, post_rows, ("id", "user_id", "item_id", *_EDITED))
    bulk_insert(connection, taggings, tagging_rows)
    names.forget_unused_items(connection, old_items - set(item_ids.values()))
    names.forget_unused_spellings(connection, old_spellings - set(spelling_ids.values()))
    write.log("post", [*saved, *deleted])


def set_modified(connection: sa.Connection, moments: Mapping[int, float | None]) -> None:
    """Note that posts were written again unchanged. Followers need not hear of it."""
    if len(set(moments.values())) == 1:
        change = posts.update().where(among(connection, posts.c.id, moments))
        connection.execute(change.values(modified=next(iter(moments.values()))))
    elif moments:
        connection.execute(_UPDATE, [{"at": id, "modified": moment} for id, moment in moments.items()])


def _values(post: Post) -> tuple[object, ...]:
    return to_micros(post.time), post.private, post.title, post.text, post.modified


def _find_ids(connection: sa.Connection, pairs: Collection[tuple[str, str]]) -> list[int]:
    item_ids = names.find_items(connection, (item for _, item in pairs))
    user_ids = names.find_users(connection, (user for user, item in pairs if item in item_ids))
    if not user_ids:
        return []
    wanted = {(user_ids.get(user), item_ids.get(item)) for user, item in pairs}
    candidates = where_among(connection, _PAIRS, item_id=item_ids.values(), user_id=user_ids.values())
    return [id for id, user, item in candidates if (user, item) in wanted]


def _delete_posts(connection: sa.Connection, ids: Collection[int]) -> set[int]:
    """Return the items that they were on."""
    if not ids:
        return set()
    backlog.delete_rejections(connection, ids)
    return set(connection.scalars(posts.delete().where(among(connection, posts.c.id, ids)).returning(posts.c.item_id)))


def _delete_taggings(connection: sa.Connection, ids: Collection[int]) -> set[int]:
    """Return the spellings that they used."""
    if not ids:
        return set()
    of_posts = taggings.delete().where(among(connection, taggings.c.post_id, ids))
    return set(connection.scalars(of_posts.returning(taggings.c.spelling_id)))
