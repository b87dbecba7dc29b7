"""The threads in which a serving process encodes. Each starts when it is first needed."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Result = TypeVar("_Result")

# A request never queues behind a write, nor a write behind an import.
REQUESTS, WRITES, BACKLOG = (ThreadPoolExecutor(1, f"tagwise-encode-{name}") for name in ("ask", "write", "import"))


async def run_in(threads: ThreadPoolExecutor, function: Callable[[], _Result]) -> _Result:
    return await asyncio.get_running_loop().run_in_executor(threads, function)
