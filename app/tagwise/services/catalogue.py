"""The catalogue, and hiding an item from everyone or from one user."""

import time
from collections.abc import Sequence
from dataclasses import replace

from tagwise import limits
from tagwise.errors import NotFound, TooLarge
from tagwise.records import (
    CatalogueEntry,
    Item,
    check_count,
    check_item,
    check_time,
    check_user,
    check_words,
    clean_tags,
    from_micros,
    to_micros,
)
from tagwise.storage import catalogue
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing


def write_entries(db: Database, entries: Sequence[CatalogueEntry]) -> None:
    """An entry that is new to the catalogue is dated now, unless it has a time."""
    check_count(entries, "items", limits.MAX_BATCH)
    if sum(len(entry.tags or ()) for entry in entries) > limits.MAX_CATALOGUE_TAGGINGS:
        raise TooLarge(f"have more than {limits.MAX_CATALOGUE_TAGGINGS:,} tags in all", "items")
    for entry in entries:
        check_item(entry.item)
        check_words(entry.title, entry.text)
        check_time(entry.time or 0)
    with writing(db) as write:
        before = catalogue.read_items(write.connection, [entry.item for entry in entries])
        after, now = dict(before), time.time()
        for entry in entries:
            item = after[entry.item]
            title = item.title if entry.title is None else entry.title or None
            text = item.text if entry.text is None else entry.text or None
            tags = item.tags if entry.tags is None else clean_tags(entry.tags)
            dated = entry.time if entry.time is not None else item.time if item.catalogued else now
            after[entry.item] = Item(entry.item, title, text, True, item.hidden, tags, from_micros(to_micros(dated)))
        catalogue.save_items(write, [item for name, item in after.items() if item != before[name]])


def get_item(db: Database, item: str) -> Item:
    """An item that is known only from posts is not found, since those posts may be private."""
    with db.snapshot() as connection:
        found = catalogue.read_items(connection, [check_item(item)])[item]
    if not (found.catalogued or found.hidden):
        raise NotFound("The item is not in the catalogue.")
    return found


def delete_entry(db: Database, item: str) -> bool:
    """Take an item out of the catalogue. Posts on it stay."""
    with writing(db) as write:
        found = catalogue.read_items(write.connection, [check_item(item)])[item]
        if found.catalogued:
            catalogue.save_items(write, [Item(item, None, None, False, found.hidden)])
    return found.catalogued


def hide_item(db: Database, item: str, hidden: bool = True) -> None:
    with writing(db) as write:
        found = catalogue.read_items(write.connection, [check_item(item)])[item]
        if found.hidden != hidden:
            catalogue.save_items(write, [replace(found, hidden=hidden)])


def list_hidden(db: Database) -> list[str]:
    with db.snapshot() as connection:
        return catalogue.hidden_items(connection)


def dismiss_item(db: Database, user: str, item: str, dismissed: bool = True) -> None:
    with writing(db) as write:
        catalogue.set_dismissed(write, check_user(user), check_item(item), dismissed)


def list_dismissed(db: Database, user: str) -> list[str]:
    with db.snapshot() as connection:
        return catalogue.dismissed_items(connection, check_user(user))
