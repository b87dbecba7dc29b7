"""Long work beside an event loop that must stay responsive."""

import asyncio
import gc
import logging
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from tagwise.errors import Unavailable

_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)

# The loop gives up the interpreter at every socket call, and by default waits 5 ms each time to get it back.
SWITCH_SECONDS = 0.0002
SLICE_SECONDS, LONGEST_SLICE_SECONDS = 0.001, 0.02
OUTAGE_RETRY_SECONDS = 0.2
ERROR_RETRY_SECONDS = 2.0
_USUAL_SWITCH_SECONDS = sys.getswitchinterval()
_USUAL_THRESHOLDS, _RARELY = gc.get_threshold(), 1000
_putting_off: set[object] = set()
_building: set[object] = set()


async def build(function: Callable[[], _Result]) -> _Result:
    """Run a function in a daemon thread, so that a shutdown does not wait for a reload to finish."""
    future: Future[_Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    _building.add(future)
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        threading.Thread(target=run, name="tagwise-build", daemon=True).start()
        return await asyncio.wrap_future(future)
    finally:
        _building.remove(future)
        if not _building:
            sys.setswitchinterval(_USUAL_SWITCH_SECONDS)


async def in_slices(work: Iterable[None]) -> None:
    """Do work on the loop, and let requests in between. A busy loop gives it half its time, since writers wait."""
    pause_at = time.monotonic() + SLICE_SECONDS
    for _ in work:
        if (paused_at := time.monotonic()) > pause_at:
            await asyncio.sleep(0)
            now = time.monotonic()
            pause_at = now + min(max(now - paused_at, SLICE_SECONDS), LONGEST_SLICE_SECONDS)


@contextmanager
def full_collections_put_off() -> Iterator[None]:
    """A large write holds a million objects, and a collection that walked them would stop requests for 0.2 s."""
    _putting_off.add(token := object())
    gc.set_threshold(*_USUAL_THRESHOLDS[:2], _RARELY)
    try:
        yield
    finally:
        _putting_off.remove(token)
        if not _putting_off:
            gc.set_threshold(*_USUAL_THRESHOLDS)


async def whenever(wanted: asyncio.Event, duty: Callable[[], Awaitable[None]]) -> None:
    """Do a duty whenever it is wanted, and again until it succeeds."""
    while True:
        await wanted.wait()
        wanted.clear()
        try:
            await duty()
        except Unavailable:
            wanted.set()
            await asyncio.sleep(OUTAGE_RETRY_SECONDS)
        except Exception:
            _log.exception("Following the database failed, and will be tried again.")
            wanted.set()
            await asyncio.sleep(ERROR_RETRY_SECONDS)
