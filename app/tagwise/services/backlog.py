"""Reviewing a user's untagged posts. A rejection sets a post aside, and names tags that it must not be given."""

from collections.abc import Sequence
from dataclasses import dataclass

from tagwise.errors import NotFound
from tagwise.records import check_item, check_user, clean_tags
from tagwise.services.listing import Listed, listed
from tagwise.storage import backlog, posts
from tagwise.storage.cursors import cursor_after, position_of
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing


@dataclass(frozen=True, slots=True)
class Backlog:
    posts: list[Listed]
    next: str | None
    waiting: int
    rejected: int


def list_backlog(db: Database, user: str, *, limit: int, cursor: str | None = None, rejected: bool = False) -> Backlog:
    """A page of the untagged posts that wait for review, or of those that were set aside, the last created first."""
    with db.snapshot() as connection:
        where = backlog.backlog_of(check_user(user), rejected) & backlog.before(position_of(connection, user, cursor))
        found = posts.read_posts(connection, where, limit + 1, newest_first=True)
        sizes = [backlog.count_posts(connection, backlog.backlog_of(user, aside)) for aside in (False, True)]
        page = listed(connection, found)[:limit]
        return Backlog(page, cursor_after(connection, user, page[-1].id) if len(found) > limit else None, *sizes)


def reject_tags(db: Database, user: str, item: str, tags: Sequence[str]) -> None:
    """These tags take the place of any that were rejected for the post before."""
    pair, rejected = (check_user(user), check_item(item)), clean_tags(tags)
    with writing(db) as write:
        found = posts.find_posts(write.connection, [pair])
        if not found:
            raise NotFound("The user has no post on this item.")
        backlog.save_rejection(write.connection, next(iter(found)), rejected)


def forget_rejection(db: Database, user: str, item: str) -> None:
    pair = check_user(user), check_item(item)
    with writing(db) as write:
        backlog.delete_rejections(write.connection, posts.find_posts(write.connection, [pair]))


def rejected_tags(db: Database, user: str) -> dict[str, list[str]]:
    """By item. Whatever writes machine tags denies these."""
    with db.snapshot() as connection:
        return backlog.rejections_by(connection, check_user(user))
