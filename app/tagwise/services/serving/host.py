"""What the replicas of all sites in a process share: threads, connections, and one poll of the database."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from tagwise.core.warming import warm_up
from tagwise.services.memory import keep_arrays_off_the_heap, release_memory
from tagwise.services.serving.background import build, whenever
from tagwise.storage import directory
from tagwise.storage.database import Database
from tagwise.storage.following import read_revision

POLL_SECONDS = 0.2
SILENCE_SECONDS = 3.0
"""How long a poll may go unanswered before the database counts as down."""
_REST_PER_COLLECTION = 50
"""A collection stops every site's requests, so the process then rests from them for this many times as long."""

Listener = Callable[[int | None, float], None]
"""Hears a site's revision, or None if the site has been deleted, and when the database was asked."""

_log = logging.getLogger(__name__)


class Host:
    """An async context manager: entering compiles the scoring loops and starts to poll."""

    def __init__(self, db: Database) -> None:
        self.db = db.default
        self.up = True
        self.answered_at = time.monotonic()
        self.listeners: dict[str | None, Listener] = {}
        """By store."""
        self.untidy = asyncio.Event()
        """Set it after letting go of a library or a model."""
        # Writers that queue for a write lock must hold up neither readers nor followers.
        self.writers = ThreadPoolExecutor(8, "tagwise-write")
        self.readers = ThreadPoolExecutor(4, "tagwise-read")
        self.followers = ThreadPoolExecutor(3, "tagwise-follow")
        self._poller = ThreadPoolExecutor(1, "tagwise-poll")

    async def __aenter__(self) -> Self:
        keep_arrays_off_the_heap()
        await build(warm_up)
        self.answered_at = time.monotonic()
        self._tasks = [asyncio.create_task(duty) for duty in (self._watch(), whenever(self.untidy, self._tidy))]
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for threads in (self.writers, self.readers, self.followers, self._poller):
            threads.shutdown(wait=False, cancel_futures=True)

    async def _watch(self) -> None:
        while True:
            asked_at, stores = time.monotonic(), list(self.listeners)
            if (revisions := await self._poll([store for store in stores if store])) is not None:
                self.answered_at = asked_at
                for store in stores:
                    if listener := self.listeners.get(store):
                        listener(revisions.get(store), asked_at)
            await asyncio.sleep(POLL_SECONDS)

    async def _poll(self, stores: Collection[str]) -> dict[str | None, int] | None:
        answer = asyncio.wrap_future(self._poller.submit(_read_revisions, self.db, stores))
        try:
            await asyncio.wait([answer], timeout=SILENCE_SECONDS)
            if not answer.done():
                self._note(False, "The database does not answer.")
            revisions = await answer
        except Exception as error:
            self._note(False, str(error))
            return None
        finally:
            answer.cancel()
        self._note(True, "The database answers again.")
        return revisions

    def _note(self, up: bool, message: str) -> None:
        if up != self.up:
            self.up = up
            _log.log(logging.INFO if up else logging.WARNING, "%s", message)

    async def _tidy(self) -> None:
        await asyncio.sleep(_REST_PER_COLLECTION * await build(_timed_release))


def _timed_release() -> float:
    began = time.thread_time()
    release_memory()
    return time.thread_time() - began


def _read_revisions(db: Database, stores: Collection[str]) -> dict[str | None, int]:
    revisions: dict[str | None, int] = {None: read_revision(db)}
    if stores:
        revisions.update(directory.read_revisions(db, stores).items())
    return revisions
