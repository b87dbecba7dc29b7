"""One site's way to the database: calls run in the host's threads, and fail fast while it does not answer."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

from tagwise.errors import Unavailable
from tagwise.services.serving.host import Host
from tagwise.storage.database import WAIT

_DOWN = "The database is unavailable, busy or full. Try again shortly."
_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


class Lane:
    """One site's share of some threads. Writers that wait for its lock cannot take all of them from the others."""

    def __init__(self, threads: Executor, width: int) -> None:
        self._threads, self._turn = threads, asyncio.Semaphore(width)

    async def run(self, function: Callable[[], _Result]) -> _Result:
        async with self._turn:
            return await asyncio.wrap_future(self._threads.submit(function))


class Link:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.writers = Lane(host.writers, 2)
        self.readers = Lane(host.readers, 3)
        self.followers = Lane(host.followers, 2)

    @property
    def up(self) -> bool:
        return self._host.up

    async def call(self, lane: Lane, function: Callable[[], _Result]) -> _Result:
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

        result = asyncio.create_task(lane.run(start))
        try:
            while not (await asyncio.wait([result], timeout=0.25))[0]:
                self._check()
            return result.result()
        finally:
            result.cancel()

    def _check(self) -> None:
        if not self.up:
            raise Unavailable(_DOWN)
