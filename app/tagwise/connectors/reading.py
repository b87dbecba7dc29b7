"""Reading the host, and matching its bookmarks to those that are remembered."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from tagwise.connectors.hosts.host import Bookmark, Host, Record, expecting
from tagwise.connectors.hosts.session import HostError
from tagwise.connectors.memory import Memory, Remembered, folded, renames
from tagwise.errors import Invalid
from tagwise.records import check_item

STRANGE_FROM = 5
"""From this many bookmarks, a library that has none of them left is taken for another."""


@dataclass
class Reading:
    bookmarks: dict[str, Bookmark] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    """The ids of those that cannot be stored. What is remembered of them stays as it is."""
    gone_items: set[str] = field(default_factory=set)
    gone_ids: set[str] = field(default_factory=set)

    def take(self, host: Host, records: Iterable[Record | None]) -> None:
        with expecting(host):
            for record in filter(None, records):
                try:
                    bookmark = host.parse(record)
                    check_item(bookmark.item)
                    self.bookmarks[bookmark.id] = bookmark
                except (ValueError, Invalid):
                    self.skipped.add(str(record["id"]))


def read_all(host: Host, memory: Memory) -> Reading:
    """Read every bookmark, and bring the memory up to date without saving it."""
    reading, old = Reading(), memory.bookmarks
    with expecting(host):
        reading.take(host, host.read())
    if not reading.bookmarks:
        return reading
    _check_same_library(host, memory, reading)
    # A list can miss a bookmark that moves while it is read, so one counts as deleted only if the host says so.
    missing = old.keys() - _match(old, reading.bookmarks).values() - reading.bookmarks.keys() - reading.skipped
    reading.take(host, map(host.fetch, sorted(missing)))
    old_items = {entry.item for entry in old.values()}
    matched = {id: old[old_id] for id, old_id in _match(old, reading.bookmarks).items()}
    renamed = renames((entry.seen, folded(reading.bookmarks[id].all_tags)) for id, entry in matched.items())
    memory.bookmarks = {id: old[id] for id in reading.skipped & old.keys()}
    for id, bookmark in reading.bookmarks.items():
        entry = memory.bookmarks[id] = matched.get(id) or Remembered(bookmark.item)
        if entry.item != bookmark.item:
            entry.digests = []
        entry.observe(bookmark, renamed)
    reading.gone_items = old_items - {entry.item for entry in memory.bookmarks.values()}
    reading.gone_ids = old.keys() - memory.bookmarks.keys()
    return reading


def read_some(host: Host, memory: Memory, ids: Collection[str]) -> Reading | None:
    """As `read_all`, or None if only the whole library can tell what has happened to one of these."""
    reading, old = Reading(), memory.bookmarks
    reading.take(host, map(host.fetch, ids))
    if (old.keys() & ids) - reading.bookmarks.keys() - reading.skipped:
        return None
    items = {bookmark.item for bookmark in reading.bookmarks.values()}
    if any(entry.item in items for id, entry in old.items() if id not in reading.bookmarks):
        return None
    for id, bookmark in reading.bookmarks.items():
        if id in old and (old[id].item != bookmark.item or old[id].added - folded(bookmark.all_tags)):
            return None
    for id, bookmark in reading.bookmarks.items():
        old.setdefault(id, Remembered(bookmark.item)).observe(bookmark, {})
    return reading


def _match(old: dict[str, Remembered], bookmarks: dict[str, Bookmark]) -> dict[str, str]:
    """Each bookmark's remembered id. A reinstalled host has new ids, and an edited bookmark may have a new address."""
    matched = {id: id for id, bookmark in bookmarks.items() if id in old and old[id].item == bookmark.item}
    free = defaultdict(list)
    for id in sorted(old.keys() - matched.keys()):
        free[old[id].item].append(id)
    for id, bookmark in bookmarks.items():
        if id not in matched and free.get(bookmark.item):
            matched[id] = free[bookmark.item].pop()
    return matched | {id: id for ids in free.values() for id in ids if id in bookmarks and id not in matched}


def _check_same_library(host: Host, memory: Memory, reading: Reading) -> None:
    """Another account's token, or another instance's address, would replace the user's posts with a stranger's."""
    items = {entry.item for entry in memory.bookmarks.values()}
    kept = len(items & {bookmark.item for bookmark in reading.bookmarks.values()})
    moved = memory.notes.get("url", host.session.url) != host.session.url
    if (moved and kept < len(items) / 2) or (len(items) >= STRANGE_FROM and not kept):
        raise HostError(
            f"This looks like another library: it has {kept:,} of the {len(items):,} bookmarks mirrored so far. "
            "Nothing was changed. Check the address and the token, or give this connector a --name of its own."
        )
    memory.notes["url"] = host.session.url
