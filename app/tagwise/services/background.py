"""Long work beside an event loop that must stay responsive."""

import asyncio
import ctypes
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

_Result = TypeVar("_Result")

# The loop gives up the interpreter at every socket call, and by default waits 5 ms each time to get it back.
SWITCH_SECONDS = 0.0002


async def build(function: Callable[[], _Result]) -> _Result:
    """Run a function in a daemon thread, so that a shutdown does not wait for a reload to finish."""
    future: Future[_Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    usual = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        threading.Thread(target=run, name="tagwise-build", daemon=True).start()
        return await asyncio.wrap_future(future)
    finally:
        sys.setswitchinterval(usual)


def release_memory() -> None:
    """Return freed pages to the system. glibc would otherwise keep much of each replaced library and model."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
