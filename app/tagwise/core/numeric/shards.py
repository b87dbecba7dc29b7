"""How training runs its independent pieces. The pieces depend only on the data, so every runner gives one model."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")


class Runner(Protocol):
    def __call__(self, function: Callable[..., Result], shards: Sequence[tuple[Any, ...]], /) -> list[Result]:
        """`function(*shard)` for each shard, in order. The function is importable and changes no argument."""


def run_locally(function: Callable[..., Result], shards: Sequence[tuple[Any, ...]], /) -> list[Result]:
    """Threads share the arrays without copies, and the heavy loops release the interpreter's lock."""
    if len(shards) < 2:
        return [function(*shard) for shard in shards]
    with ThreadPoolExecutor(_cores()) as pool:
        return list(pool.map(lambda shard: function(*shard), shards))


def _cores() -> int:
    # A container may be allowed fewer cores than the machine has; only Linux tells.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
