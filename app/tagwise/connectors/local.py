"""The local database as a store. No server is needed: it trains and answers in this process.

Training and scoring are imported when first used. A pass with nothing new needs neither, and starts a second sooner.
"""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from tagwise.connectors.store import Progress, Wishes
from tagwise.core.tags.queries import TagQuery, TagSuggestion
from tagwise.records import Post, PostWrite
from tagwise.replies import ConnectorPass, ConnectorRun
from tagwise.services import connectors, posts
from tagwise.services.opening import open_database
from tagwise.settings import Settings

if TYPE_CHECKING:
    from tagwise.services.serving.replica import Replica


class LocalStore:
    def __init__(self, settings: Settings, user: str, name: str, progress: Progress) -> None:
        self._settings, self._user, self._name, self._progress = settings, user, name, progress
        self._db = open_database(settings)
        self._lease = ""
        # Loaded when tags are first needed, and then kept, so that a webhook does not wait for it.
        self._replica: Replica | None = None
        self._loop, self._opened = asyncio.Runner(), AsyncExitStack()

    def close(self) -> None:
        with self._db, self._loop:
            self._loop.run(self._opened.aclose())

    def start(self, host: str, url: str, *, create: bool, anew: bool) -> ConnectorPass:
        started = connectors.start_pass(self._db, self._user, self._name, host=host, url=url, create=create, anew=anew)
        self._lease = started["lease"]
        return started

    def save(self, memory: Mapping[str, str | None], run: ConnectorRun | None = None) -> None:
        connectors.save_pass(self._db, self._user, self._name, self._lease, memory, run)

    def write(self, changes: Sequence[PostWrite]) -> None:
        posts.write_posts(self._db, self._user, changes, default_private=True)

    def delete(self, item: str, modified: float) -> None:
        posts.delete_post(self._db, self._user, item, modified=modified)

    def tagged_items(self) -> dict[str, bool]:
        items: dict[str, bool] = {}
        cursor: str | None = ""
        while cursor is not None:
            page = posts.list_posts(self._db, self._user, limit=1000, cursor=cursor)
            items.update((post.item, post.private) for post in page.posts if post.tags)
            cursor = page.next
        return items

    def prepare(self) -> None:
        from tagwise.services import catching_up
        from tagwise.services.jobs.training import train_now

        if catching_up.needs_training(self._db, self._settings):
            train_now(self._db, self._settings, self._progress, quick=True)

    def propose(self, asked: Sequence[PostWrite], wishes: Wishes, *, spaces: bool) -> dict[str, list[TagSuggestion]]:
        pages = [Post(self._user, post.item, title=post.title, text=post.text) for post in asked]
        return self._loop.run(self._propose(pages, TagQuery(self._user, time.time(), spaces=spaces, **vars(wishes))))

    async def _propose(self, pages: list[Post], query: TagQuery) -> dict[str, list[TagSuggestion]]:
        from tagwise.services import autotagging, catching_up
        from tagwise.services.serving.replica import Replica

        self._progress("Loading", 0)
        if self._replica is None:
            self._replica = await self._opened.enter_async_context(Replica(self._db, self._settings))
        while not await catching_up.has_caught_up(self._replica, self._user):
            await asyncio.sleep(0.05)
        proposals = await autotagging.propose(self._replica, pages, query, self._progress)
        return {proposal.item: proposal.tags for proposal in proposals}
