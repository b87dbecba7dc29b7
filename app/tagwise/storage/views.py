"""What users were shown and what they opened. A view names its page by a hash, and is kept for a limited time."""

from collections import defaultdict
from collections.abc import Collection

import sqlalchemy as sa

from tagwise.core.library.views import MICROS, OPENED, OPENED_SECONDS, SHOWN_SECONDS
from tagwise.storage import dialects, names
from tagwise.storage.dialects import among, bulk_insert
from tagwise.storage.revisions import Write
from tagwise.storage.schema import views

MOST_KEPT = 1000
"""Of each kind, for one user. The oldest go first."""
_MOST_COUNTED = 100
_SWEPT_AFTER, _SWEPT_AT_ONCE = 60, 1000

View = tuple[int, int, int]
"""A page's code, when the view expires, and how often the page was shown or else OPENED."""


def read_views(connection: sa.Connection, users: Collection[int]) -> dict[int, list[View]]:
    found: dict[int, list[View]] = defaultdict(list)
    for user, page, expires, shown in connection.execute(
        sa.select(views).where(among(connection, views.c.user_id, users))
    ):
        found[user].append((page, expires, shown))
    return found


def add_views(write: Write, name: str, pages: Collection[int], opened: bool, time: float) -> None:
    user, now = names.intern_users(write, [name])[name], int(time * MICROS)
    before = {view[0]: view for view in read_views(write.connection, [user])[user]}
    after = {page: view for page, view in before.items() if view[1] > now and page not in pages}
    for page in pages:
        _, expires, shown = before.get(page, (page, 0, 0))
        if opened:
            after[page] = page, now + OPENED_SECONDS * MICROS, OPENED
        elif expires > now and shown == OPENED:
            after[page] = before[page]
        else:
            after[page] = page, now + SHOWN_SECONDS * MICROS, min(shown + 1, _MOST_COUNTED) if expires > now else 1
    by_age = sorted(after.values(), key=lambda view: view[1])
    kept = {
        view for kind in (True, False) for view in [each for each in by_age if (each[2] == OPENED) == kind][-MOST_KEPT:]
    }
    if gone := [page for page, view in before.items() if view not in kept]:
        write.connection.execute(
            views.delete().where(views.c.user_id == user, among(write.connection, views.c.page, gone))
        )
    bulk_insert(write.connection, views, [(user, *view) for view in kept.difference(before.values())])
    write.log("view", [user])


def delete_views(write: Write, user: int) -> bool:
    deleted = write.connection.execute(views.delete().where(views.c.user_id == user)).rowcount > 0
    if deleted:
        write.log("view", [user])
    return deleted


def need_sweeping(connection: sa.Connection) -> bool:
    """Expired views count for nothing, so they may wait a little and go together."""
    overdue = views.c.expires <= int((dialects.now(connection) - _SWEPT_AFTER) * MICROS)
    return bool(connection.scalar(sa.select(sa.exists().where(overdue))))


def delete_expired(write: Write) -> None:
    """Those of a limited number of users, so that other writers wait briefly."""
    connection = write.connection
    expired = views.c.expires <= int(dialects.now(connection) * MICROS)
    if users := set(connection.scalars(sa.select(views.c.user_id).where(expired).limit(_SWEPT_AT_ONCE))):
        connection.execute(views.delete().where(expired, among(connection, views.c.user_id, users)))
        write.log("view", users)
