"""What a connector remembers of each bookmark. Most hosts do not record who added a tag, so this must."""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import orjson

from tagwise import limits
from tagwise.connectors.hosts.host import Bookmark
from tagwise.connectors.store import Store
from tagwise.core.text.folding import fold
from tagwise.records import CLAIM
from tagwise.replies import ConnectorPass, ConnectorRun

LATE_WRITE_SECONDS = 300
"""How long after it was sent a write may still reach the host."""
_NOTES = ""
_SETS = ("seen", "marked", "added", "removed")


@dataclass
class Remembered:
    """The sets hold folded tags."""

    item: str
    private: bool = False
    seen: set[str] = field(default_factory=set)
    """All the tags that it had when it was last read."""
    marked: set[str] = field(default_factory=set)
    """Those of them that the host marked as an AI's."""
    added: set[str] = field(default_factory=set)
    """Those of them that the connector added."""
    removed: set[str] = field(default_factory=set)
    """Every tag that somebody else has taken off it."""
    tagged: bool = False
    """A bookmark is tagged once. Whoever removes all its tags does not want the next best."""
    pending: list[str] = field(default_factory=list)
    """Tags that may or may not have been written. They are saved first, in case the process is killed."""
    pending_version: str | None = None
    pending_at: float = 0
    digests: list[str] = field(default_factory=list)
    """Of what was last sent to the store."""

    def persons_tags(self, bookmark: Bookmark) -> list[str]:
        return [tag for tag in bookmark.tags if fold(tag) not in self.added] if self.added else list(bookmark.tags)

    def observe(self, bookmark: Bookmark, renamed: Mapping[str, str]) -> None:
        """Work out what has happened at the host since the last read."""
        spellings = Counter(map(fold, bookmark.all_tags))
        present, marked = set(spellings), folded(bookmark.machine_tags)
        self._settle_pending(bookmark, present)
        self.added |= {renamed[tag] for tag in self.added & renamed.keys()} - self.seen
        # A person has taken over a tag that has lost its mark, or that stands there in a second spelling.
        self.added = {tag for tag in self.added - (self.marked - marked) if spellings[tag] == 1}
        self.removed |= {renamed[tag] for tag in self.removed & renamed.keys()}
        self.removed |= self.seen - present - renamed.keys()
        self.item, self.private, self.seen, self.marked = bookmark.item, bookmark.private, present, marked

    def _settle_pending(self, bookmark: Bookmark, present: set[str]) -> None:
        if not (pending := folded(self.pending)):
            return
        if pending <= present:
            self.added |= pending
            self.tagged = True
        elif bookmark.version != self.pending_version or present != self.seen:
            # It may have been written and then edited. In doubt, what is there is a person's and the rest was removed.
            self.removed |= pending - present
        elif time.time() < self.pending_at + LATE_WRITE_SECONDS:
            return
        self.drop_pending()

    def drop_pending(self) -> None:
        self.pending, self.pending_version, self.pending_at = [], None, 0


class Memory:
    def __init__(self, store: Store, started: ConnectorPass) -> None:
        saved = started["memory"]
        self._store, self._saved, self._taken = store, saved, set(started["taken"])
        self.notes: dict[str, Any] = orjson.loads(saved.get(_NOTES, "{}"))
        """What concerns the library as a whole."""
        self.bookmarks = {id: _load(value) for id, value in saved.items() if id != _NOTES and not id.startswith(CLAIM)}

    def save(self, ids: Iterable[str]) -> None:
        """Store those of these entries that have changed or gone."""
        self._save((id, _dump(self.bookmarks[id]) if id in self.bookmarks else None) for id in ids)

    def claim(self, items: Iterable[str]) -> None:
        """Make these posts this connector's to write and delete, and no other's."""
        self._save((_claim(item), "") for item in items)

    def holds(self, item: str) -> bool:
        return _claim(item) in self._saved

    def is_taken(self, item: str) -> bool:
        """Whether another of the user's connectors mirrors this address."""
        return bool(self._taken) and _claim(item) in self._taken

    def release(self) -> None:
        """Give up the addresses that no bookmark has any more."""
        kept = {_claim(entry.item) for entry in self.bookmarks.values()}
        self._save((key, None) for key in self._saved if key.startswith(CLAIM) and key not in kept)

    def _save(self, values: Iterable[tuple[str, str | None]]) -> None:
        changed = [(id, value) for id, value in values if value != self._saved.get(id)]
        for at in range(0, len(changed), limits.MAX_BATCH):
            self._store.save(dict(changed[at : at + limits.MAX_BATCH]))
        for id, value in changed:
            if value is None:
                del self._saved[id]
            else:
                self._saved[id] = value

    def save_notes(self, run: ConnectorRun | None = None) -> None:
        self._store.save({_NOTES: orjson.dumps(self.notes).decode()}, run)

    def public_tags(self) -> set[str]:
        return {tag for entry in self.bookmarks.values() if not entry.private for tag in entry.seen}


def renames(changes: Iterable[tuple[set[str], set[str]]]) -> dict[str, str]:
    """Old names and new, from every bookmark's tags before and after.

    A tag was renamed if it has left the library, and its bookmarks, two or more, now all have one other tag.
    """
    changes = list(changes)
    alive = set().union(*(after for _, after in changes))
    holders = defaultdict(list)
    for before, after in changes:
        for tag in before - alive:
            holders[tag].append((before, after))
    found = {}
    for tag, held in holders.items():
        gained = set().union(*(after - before for before, after in held))
        successors = gained.intersection(*(after for _, after in held))
        if len(held) > 1 and len(successors) == 1:
            found[tag] = successors.pop()
    return found


def folded(tags: Iterable[str]) -> set[str]:
    return set(map(fold, tags))


def _claim(item: str) -> str:
    return CLAIM + hashlib.blake2b(item.encode(), digest_size=12).hexdigest()


def _dump(entry: Remembered) -> str:
    return orjson.dumps({name: value for name, value in vars(entry).items() if value}, default=sorted).decode()


def _load(value: str) -> Remembered:
    values = orjson.loads(value)
    return Remembered(**values | {name: set(values[name]) for name in _SETS if name in values})
