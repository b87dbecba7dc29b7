"""The threads in which a serving process encodes. Each starts when it is first needed."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

_Result = TypeVar("_Result")

# A request never queues behind a write, nor a write behind an import.
_REQUESTS, WRITES, BACKLOG = (ThreadPoolExecutor(1, f"tagwise-encode-{name}") for name in ("ask", "write", "import"))

TURN = 6
"""The encoder and the scoring loops push each other out of the processor's cache, which costs as much as either's
work. So when requests queue, this many are encoded in a row, and are then scored in a row."""
_asked: deque[tuple[Callable[[], Any], Future[Any]]] = deque()


async def run_in(threads: ThreadPoolExecutor, function: Callable[[], _Result]) -> _Result:
    return await asyncio.get_running_loop().run_in_executor(threads, function)


async def run_in_turn(function: Callable[[], _Result]) -> _Result:
    """Run a request's encoding. It never waits for others to arrive."""
    future: Future[_Result] = Future()
    _asked.append((function, future))
    _REQUESTS.submit(_take_turn)
    return await asyncio.wrap_future(future)


def _take_turn() -> None:
    replies: list[Callable[[], None]] = []
    while _asked and len(replies) < TURN:
        function, future = _asked.popleft()
        if future.set_running_or_notify_cancel():
            try:
                replies.append(partial(future.set_result, function()))
            except Exception as error:
                replies.append(partial(future.set_exception, error))
    for reply in replies:
        reply()
