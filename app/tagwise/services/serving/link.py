"""A serving process's way to the database: calls run in threads, and fail fast while it does not answer."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TypeVar

from tagwise.errors import Unavailable
from tagwise.storage.database import WAIT, Database
from tagwise.storage.following import read_revision

SILENCE_SECONDS = 3.0
"""How long a probe may go unanswered before the database counts as down."""

_DOWN = "The database is unavailable, busy or full. Try again shortly."
_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


class Link:
    def __init__(self, db: Database) -> None:
        self.db = db
        self.up = True
        # Writers that queue for the write lock must hold up neither readers nor the follower.
        self.writers = ThreadPoolExecutor(4, "tagwise-write")
        self.readers = ThreadPoolExecutor(4, "tagwise-read")
        self.followers = ThreadPoolExecutor(3, "tagwise-follow")

    def close(self) -> None:
        for threads in (self.writers, self.readers, self.followers):
            threads.shutdown(wait=False, cancel_futures=True)

    async def probe(self) -> int | None:
        """The database's revision, or None if it cannot be read."""
        answer = asyncio.wrap_future(self.followers.submit(read_revision, self.db))
        try:
            await asyncio.wait([answer], timeout=SILENCE_SECONDS)
            if not answer.done():
                self._note(False, "The database does not answer.")
            revision = await answer
        except Exception as error:
            self._note(False, str(error))
            return None
        finally:
            answer.cancel()
        self._note(True, "The database answers again.")
        return revision

    async def call(self, threads: Executor, function: Callable[[], _Result]) -> _Result:
        """Run a function in a thread, and stop waiting for it if the database goes down meanwhile."""
        self._check()
        deadline = time.monotonic() + WAIT

        def start() -> _Result:
            if time.monotonic() > deadline:
                raise Unavailable(_DOWN)
            try:
                return function()
            except Unavailable as error:
                # The driver's reason names the database's host and account, which are not for callers.
                _log.warning("%s", error)
                raise Unavailable(_DOWN) from None

        result = asyncio.wrap_future(threads.submit(start))
        try:
            while not (await asyncio.wait([result], timeout=0.25))[0]:
                self._check()
            return result.result()
        finally:
            result.cancel()

    def _check(self) -> None:
        if not self.up:
            raise Unavailable(_DOWN)

    def _note(self, up: bool, message: str) -> None:
        if up != self.up:
            self.up = up
            _log.log(logging.INFO if up else logging.WARNING, "%s", message)
