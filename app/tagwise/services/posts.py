"""Writing, listing and deleting posts, and erasing a user."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import sqlalchemy as sa

from tagwise import limits, records
from tagwise.errors import Invalid, NotFound
from tagwise.records import Page, Post, PostWrite, Written
from tagwise.services.listing import position_of
from tagwise.storage import erasing
from tagwise.storage import posts as stored
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing

Owned = Sequence[tuple[str, PostWrite]]


def write_posts(
    db: Database, user: str, posts: Sequence[PostWrite], *, default_private: bool, create: bool = True
) -> Written:
    """Create or change posts, all or none. Without `create`, a post that does not exist is skipped."""
    return write_batch(db, [(user, post) for post in posts], default_private=default_private, create=create)


def write_batch(db: Database, posts: Owned, *, default_private: bool, create: bool = True) -> Written:
    posts = _checked(posts, limits.MAX_BATCH)
    with writing(db) as write:
        current = stored.find_posts(write.connection, {(user, post.item) for user, post in posts})
        if not create:
            existing = {(post.user, post.item) for post in current.values()}
            posts = [(user, post) for user, post in posts if (user, post.item) in existing]
        plan = _plan(current, posts, default_private)
        stored.save_posts(write, plan.added, plan.updated)
    return plan.outcome()


def replace_posts(
    db: Database,
    user: str,
    posts: Sequence[PostWrite],
    *,
    default_private: bool,
    dry_run: bool = False,
    before_commit: Callable[[sa.Connection, Written], None] = lambda connection, written: None,
) -> Written:
    """Write these posts and delete the user's others, in one transaction."""
    records.check_user(user)
    owned = _checked([(user, post) for post in posts], limits.MAX_REPLACE)
    if dry_run:
        with db.snapshot() as connection:
            return _plan(stored.posts_of(connection, user), owned, default_private).outcome()
    with writing(db) as write:
        plan = _plan(stored.posts_of(write.connection, user), owned, default_private)
        stored.save_posts(write, plan.added, plan.updated, plan.left_out)
        before_commit(write.connection, plan.outcome())
    return plan.outcome()


def list_posts(db: Database, user: str, *, limit: int = 100, cursor: str | None = None, untagged: bool = False) -> Page:
    """A page of posts, last created first. Writes between pages make no other post repeat or go missing."""
    records.check_user(user)
    if not 1 <= limit <= limits.MAX_PAGE:
        raise Invalid(f"must be from 1 to {limits.MAX_PAGE:,}", "limit")
    with db.snapshot() as connection:
        found = stored.posts_of(connection, user, limit + 1, position_of(cursor), untagged)
    return Page(list(found.values())[:limit], str(list(found)[limit - 1]) if len(found) > limit else None)


def get_post(db: Database, user: str, item: str) -> Post:
    with db.snapshot() as connection:
        for post in stored.find_posts(connection, [(records.check_user(user), records.check_item(item))]).values():
            return post
    raise NotFound("The user has no post on this item.")


def delete_post(db: Database, user: str, item: str) -> bool:
    pair = records.check_user(user), records.check_item(item)
    with writing(db) as write:
        found = stored.find_posts(write.connection, [pair])
        stored.save_posts(write, [], {}, found)
    return bool(found)


def erase_user(db: Database, user: str) -> bool:
    """Delete everything of a user's, and say whether there was anything."""
    records.check_user(user)
    with writing(db) as write:
        return erasing.erase_user(write, user)


@dataclass
class _Plan:
    added: list[Post] = field(default_factory=list)
    updated: dict[int, Post] = field(default_factory=dict)
    left_out: dict[int, Post] = field(default_factory=dict)
    posts: list[Post] = field(default_factory=list)
    unchanged: int = 0

    def outcome(self) -> Written:
        gone = [post.item for post in self.left_out.values()]
        return Written(len(self.added), len(self.updated), self.unchanged, len(gone), self.posts, gone)


def _plan(current: dict[int, Post], writes: Owned, default_private: bool) -> _Plan:
    """What the writes would change. Several writes to one post apply in order."""
    ids = {(post.user, post.item): id for id, post in current.items()}
    now = records.from_micros(records.to_micros(time.time()))
    wanted: dict[tuple[str, str], Post] = {}
    for user, change in writes:
        pair = user, change.item
        first = current[ids[pair]] if pair in ids else Post(user, change.item, time=now, private=default_private)
        wanted[pair] = _changed(wanted.get(pair, first), change)
    plan = _Plan(posts=[wanted[user, change.item] for user, change in writes])
    plan.left_out = {id: current[id] for pair, id in ids.items() if pair not in wanted}
    for pair, post in wanted.items():
        if pair not in ids:
            plan.added.append(post)
        elif post != current[ids[pair]]:
            plan.updated[ids[pair]] = post
        else:
            plan.unchanged += 1
    return plan


def _changed(post: Post, change: PostWrite) -> Post:
    tags = post.tags if change.tags is None else tuple(change.tags)
    machine_tags = post.machine_tags if change.machine_tags is None else change.machine_tags
    return replace(
        post,
        tags=tags,
        # A machine's tag that a person repeats becomes theirs.
        machine_tags=records.clean_tags(machine_tags, "machine_tags", without=tags) if machine_tags else (),
        time=post.time if change.time is None else records.from_micros(records.to_micros(change.time)),
        title=post.title if change.title is None else change.title or None,
        text=post.text if change.text is None else change.text or None,
        private=post.private if change.private is None else change.private,
    )


def _checked(posts: Owned, limit: int) -> Owned:
    records.check_count(posts, "posts", limit)
    checked = []
    for at, (user, post) in enumerate(posts):
        records.check_user(user)
        try:
            checked.append((user, _clean(post)))
        except Invalid as error:
            raise type(error)(error.message, f"posts.{at}.{error.field}" if len(posts) > 1 else error.field) from None
    return checked


def _clean(post: PostWrite) -> PostWrite:
    records.check_item(post.item)
    records.check_words(post.title, post.text)
    if post.time is not None and post.time != records.UNDATED:
        records.check_time(post.time)
    records.clean_tags(post.machine_tags or (), "machine_tags")
    return post if post.tags is None else replace(post, tags=records.clean_tags(post.tags))
