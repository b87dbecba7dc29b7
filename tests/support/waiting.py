"""Waiting for another process or task, without fixed sleeps."""

import asyncio
import time


def eventually(check, timeout=120):
    """The first true value of `check()`. The timeout only keeps a broken test from hanging."""
    deadline = time.monotonic() + timeout
    while not (value := check()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return value


async def soon(check, timeout=120):
    """`eventually`, for a test that must keep its event loop running."""
    async with asyncio.timeout(timeout):
        while not (value := check()):
            await asyncio.sleep(0.01)
    return value
