"""How training runs its independent pieces. The pieces depend only on the data, so every runner gives one model."""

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
    with ThreadPoolExecutor(usable_cores()) as pool:
        return list(pool.map(lambda shard: function(*shard), shards))


def usable_cores() -> int:
    """The machine's cores, less what the process's affinity and its container's CPU quota rule out."""
    # Slow to import, and a server that only answers never needs it.
    from joblib import cpu_count

    return int(cpu_count())
