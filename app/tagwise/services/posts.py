"""Writing, listing and deleting posts, and erasing a user. A server runs the same steps through `Committer`."""

from collections.abc import Sequence

from tagwise import limits, records
from tagwise.errors import Invalid, NotFound
from tagwise.records import Deleted, Deletion, Page, Post, PostWrite, Written
from tagwise.services.writing import checking, erasing, planning, steps
from tagwise.storage import posts as stored
from tagwise.storage.cursors import cursor_after, position_of
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing


def write_posts(
    db: Database, user: str, posts: Sequence[PostWrite], *, default_private: bool, create: bool = True
) -> Written:
    """Create or change posts, all or none. Without `create`, a post that does not exist is skipped."""
    return write_batch(db, [(user, post) for post in posts], default_private=default_private, create=create)


def write_batch(
    db: Database, posts: Sequence[tuple[str, PostWrite]], *, default_private: bool, create: bool = True
) -> Written:
    return steps.finish(steps.write_batch(db, posts, default_private=default_private, create=create))


def replace_posts(
    db: Database,
    user: str,
    posts: Sequence[PostWrite],
    *,
    default_private: bool,
    dry_run: bool = False,
    modified: float | None = None,
) -> Written:
    """Write these posts and delete the user's others, all or none."""
    replacing = steps.replace_posts(
        db, user, posts, default_private=default_private, dry_run=dry_run, modified=modified
    )
    return steps.finish(replacing)


def list_posts(db: Database, user: str, *, limit: int = 100, cursor: str | None = None, untagged: bool = False) -> Page:
    """A page of posts, last created first. Writes between pages make no other post repeat or go missing."""
    records.check_user(user)
    if not 1 <= limit <= limits.MAX_PAGE:
        raise Invalid(f"must be from 1 to {limits.MAX_PAGE:,}", "limit")
    with db.snapshot() as connection:
        found = stored.posts_of(connection, user, limit + 1, position_of(connection, user, cursor), untagged)
        more = cursor_after(connection, user, list(found)[limit - 1]) if len(found) > limit else None
    return Page(list(found.values())[:limit], more)


def get_post(db: Database, user: str, item: str) -> Post:
    with db.snapshot() as connection:
        for post in stored.find_posts(connection, [(records.check_user(user), records.check_item(item))]).values():
            return post
    raise NotFound("The user has no post on this item.")


def delete_post(db: Database, user: str, item: str, modified: float | None = None) -> Deleted:
    change = checking.cleaned(user, Deletion(item, modified))
    with writing(db) as write:
        _, [outcome] = planning.commit(write, [(user, change)], default_private=True)
    return outcome.as_deleted()


def erase_user(db: Database, user: str, modified: float | None = None) -> Deleted:
    """Delete everything of a user's, and say whether there was anything."""
    return steps.finish(erasing.erase_user(db, user, modified))
