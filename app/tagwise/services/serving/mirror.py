"""A library and keyring in memory, and how they take up changes."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal, Protocol

import numpy as np

from tagwise.core.library import retagging
from tagwise.core.library.views import OPENED
from tagwise.records import UNDATED, from_micros
from tagwise.services.keys import Keyring
from tagwise.services.loading import Snapshot
from tagwise.services.serving.background import build
from tagwise.services.vocabulary import curation_of
from tagwise.settings import Settings
from tagwise.storage.following import Changes
from tagwise.storage.loading import apply_aliases

_log = logging.getLogger(__name__)

SPARE_NAMES = 20_000
"""A library keeps the names of tags and items that have gone, until they may outnumber its posts by so many."""


class Listener(Protocol):
    def post_seen(self, user: str, item: str, tags: Sequence[str]) -> None:
        """A post has been written."""

    def item_seen(self, user: str, item: str, outcome: Literal["opened", "saved"]) -> None:
        """The item is named as recommendations name it."""


def _seconds(micros: int | None) -> float:
    return UNDATED if (time := from_micros(micros)) is None else time


class Mirror:
    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        self.library = snapshot.library
        self.keyring = Keyring(settings, snapshot.keys)
        self.revision = snapshot.revision
        self.needs_reload = False
        self.has_gap = False
        """Whether it has missed changes, and so may hold what has been deleted."""
        self.failed = False
        """Whether a change broke off in the middle. Its library may then be neither asked nor changed again."""
        self.aliases, self._vocabulary = snapshot.aliases, snapshot.vocabulary
        self._names_learned = self._names_released = 0
        self._posts_loaded = int(self.library.user_posts.lengths().sum())

    def apply(self, changes: Changes, listener: Listener | None = None) -> Iterator[None]:
        """Take up the changes. At each yield the library is whole, so that a caller can serve requests between."""
        self.has_gap |= not changes.complete
        self.needs_reload |= self.has_gap or bool(changes.logged["reload"])
        self.keyring.update(changes.logged["key"], changes.keys)
        if not self.failed:
            try:
                yield from self._change_library(changes, listener)
            except Exception:
                _log.exception("Taking up a change failed. Answers stop until the data has been loaded again.")
                self.failed = self.needs_reload = True
        self.revision = changes.revision

    def _change_library(self, changes: Changes, listener: Listener | None) -> Iterator[None]:
        # A mirror that is to be replaced may lack posts, and its successor has the merge.
        if changes.retagging and not self.needs_reload:
            self.aliases = changes.retagging.aliases
        # Removals come first, since a removed name or post may have come back under a new id.
        yield from self._remove(changes)
        yield from self._put_names(changes)
        if changes.vocabulary:
            self._vocabulary = changes.vocabulary
            self.library.curate(curation_of(self._vocabulary, self.aliases))
        yield from self._put_posts(changes, listener)
        for (user, item), dismissed in changes.dismissals.items():
            self.library.dismiss(user, item, dismissed)
            yield
        yield from self._put_views(changes, listener)
        self.needs_reload |= min(self._names_learned, self._names_released) > SPARE_NAMES + self._posts_loaded

    async def retag(self, changes: Changes) -> None:
        """After `apply`, take up any merge or undo. Nothing else may change the library until this returns."""
        if not changes.retagging or self.needs_reload:
            return
        library, found = self.library, changes.retagging
        try:
            retagged = await build(partial(retagging.prepare, library, found.of_posts, found.of_entries))
        except Exception:
            _log.exception("Taking up a merge failed, so the data is loaded again.")
            self.needs_reload = True
            return
        retagging.adopt(library, retagged)
        apply_aliases(library, self.aliases)
        library.curate(curation_of(self._vocabulary, self.aliases))

    def _put_views(self, changes: Changes, listener: Listener | None) -> Iterator[None]:
        library = self.library
        for user in changes.logged["view"]:
            before, views = library.views[user], changes.views.get(user, ())
            opened = {page for page, _, shown in views if shown == OPENED}
            opened.difference_update(before.pages[before.shown == OPENED].tolist() if before else ())
            library.views.put(user, views)
            for item in map(library.items.with_code, opened):
                if listener and item >= 0:
                    listener.item_seen(library.users.name(user), library.items.name(item), "opened")
            yield

    def _remove(self, changes: Changes) -> Iterator[None]:
        library = self.library
        changed, authors = np.fromiter(changes.logged["post"], np.int32), library.posts.user
        changed = changed[changed < len(authors)]
        replaced = changed[authors[changed] >= 0]
        self._names_released += len(replaced) + len(library.posts.tags.take(replaced)[1])
        for user in changes.logged["erasure"]:
            self._names_released += len(library.user_posts[user]) + library.tag_count(user)
            for post in library.user_posts[user][::-1].tolist():
                library.remove_post(post)
                yield
            library.remove_user(user)
        for post in changes.logged["post"] - {post.id for post in changes.posts}:
            library.remove_post(post)
            yield
        for item in changes.logged["item"] - {item.id for item in changes.items}:
            if name := library.items.addresses.name(item):
                library.put_item(item, name, None, None, False, False)
                yield

    def _put_names(self, changes: Changes) -> Iterator[None]:
        library = self.library
        for user in changes.users:
            library.put_user(*user)
        official = [tag[:3] for tag in changes.vocabulary.official] if changes.vocabulary else []
        tagged = *changes.tags.values(), *changes.entry_tags.values(), official
        if changes.retagging:
            tagged = *tagged, list(changes.retagging.spellings)
        for spelling, tag, text in sorted({spelling for tags in tagged for spelling in tags}):
            if tag not in self.aliases and not len(library.lexicon.spellings.pool[spelling]):
                library.put_spelling(spelling, tag, text)
                self._names_learned += 1
                yield
        for id, name, title, text, catalogued, hidden, micros in changes.items:
            if id in changes.logged["item"] or not library.items.addresses.name(id):
                spellings = self._merged(changes.entry_tags.get(id, ()))
                library.put_item(id, name, title, text, catalogued, hidden, _seconds(micros), spellings)
                self._names_learned += 1
                yield

    def _merged(self, tags: Sequence[tuple[int, int, str]]) -> list[int]:
        return [self.aliases[tag].spelling if tag in self.aliases else spelling for spelling, tag, _ in tags]

    def _put_posts(self, changes: Changes, listener: Listener | None) -> Iterator[None]:
        library = self.library
        for id, user, item, micros, private, title, text in changes.posts:
            tags = changes.tags[id]
            library.put_post(id, user, item, _seconds(micros), private, self._merged(tags), title, text)
            yield
            if listener:
                name, items = library.users.name(user), library.items
                listener.post_seen(name, items.addresses.name(item), [typed for *_, typed in tags])
                listener.item_seen(name, items.name(items.page_of.item(item)), "saved")
