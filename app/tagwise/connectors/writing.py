"""Changing one bookmark's tags at the host. Each attempt reads it again first, for what a person did meanwhile."""

import time
from collections.abc import Sequence

from tagwise.connectors.hosts.host import Bookmark, Host, Record, expecting
from tagwise.connectors.hosts.session import Refused
from tagwise.connectors.memory import Memory, folded
from tagwise.connectors.retrying import retrying
from tagwise.core.text.folding import fold


def add_tags(host: Host, memory: Memory, bookmark: Bookmark, tags: Sequence[str]) -> Bookmark:
    """Returns the bookmark as it then is. One that has changed since it was read is left for the next pass."""
    entry = memory.bookmarks[bookmark.id]
    # An earlier run's write may still be on its way, so this one must be the same.
    sent = bool(entry.pending)
    tags = entry.pending = entry.pending or list(tags)
    entry.pending_version, entry.pending_at = bookmark.version, time.time()
    memory.save([bookmark.id])

    def attempt() -> Bookmark:
        nonlocal sent
        record, now = _reread(host, bookmark)
        if record is None or (folded(now.all_tags), now.private) != (entry.seen, bookmark.private):
            if not sent:
                entry.drop_pending()
            return now
        if sent and now.version != entry.pending_version:
            return now
        entry.pending_version, sent = now.version, True
        try:
            host.add_tags(record, tags)
        except Refused:
            entry.drop_pending()
            raise
        entry.added, entry.seen, entry.tagged = folded(tags), entry.seen | folded(tags), True
        entry.drop_pending()
        return _reread(host, now)[1]

    with expecting(host):
        return retrying(attempt)


def remove_own_tags(host: Host, memory: Memory, bookmark: Bookmark) -> Bookmark:
    entry = memory.bookmarks[bookmark.id]
    sent = False

    def attempt() -> Bookmark:
        nonlocal sent
        record, now = _reread(host, bookmark)
        if record is None:
            return now
        if not sent:
            entry.observe(now, {})
        if own := [tag for tag in now.all_tags if fold(tag) in entry.added]:
            sent = True
            host.remove_tags(record, own)
            now = _reread(host, now)[1]
        if sent:
            gone = entry.added - folded(now.all_tags)
            entry.added, entry.seen, entry.tagged = entry.added - gone, entry.seen - gone, gone != entry.added
        return now

    with expecting(host):
        return retrying(attempt)


def _reread(host: Host, bookmark: Bookmark) -> tuple[Record | None, Bookmark]:
    """A bookmark that has gone, or has a new address, gives no record and stays as it was known."""
    if (record := host.fetch(bookmark.id)) and (now := host.parse(record)).item == bookmark.item:
        return record, now
    return None, bookmark
