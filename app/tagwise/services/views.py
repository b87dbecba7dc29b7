"""Recording what a user was shown and what they opened."""

import time
from collections.abc import Sequence

from tagwise import limits
from tagwise.core.text.addresses import page_code
from tagwise.records import check_count, check_item, check_user
from tagwise.storage import names, views
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing


def record_views(db: Database, user: str, items: Sequence[str], opened: bool = False) -> None:
    check_user(user)
    check_count(items, "items", limits.MAX_BATCH)
    if pages := dict.fromkeys(page_code(check_item(item, "items")) for item in items):
        with writing(db) as write:
            views.add_views(write, user, pages, opened, time.time())


def forget_views(db: Database, user: str) -> bool:
    with writing(db) as write:
        id = names.find_users(write.connection, [check_user(user)]).get(user)
        return id is not None and views.delete_views(write, id)
