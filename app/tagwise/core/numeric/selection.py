"""The best few of many scores."""

import numpy as np

from tagwise.core.numeric.arrays import Floats, Ints, Longs
from tagwise.core.numeric.compiling import inlined, kernel

_LOW_BITS = 2**31 - 1


@inlined
def _sink(heap: Longs, positions: Ints, size: int, merit: int, position: int) -> None:
    """Replace the root of a heap, which is its worst entry."""
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += heap[np.uint64(min(child + 1, size - 1))] < heap[np.uint64(child)]
        if heap[np.uint64(child)] >= merit:
            break
        heap[np.uint64(at)], positions[np.uint64(at)], at = heap[np.uint64(child)], positions[np.uint64(child)], child
    heap[np.uint64(at)], positions[np.uint64(at)] = merit, position


@kernel
def best(scores: Floats, keys: Ints, n: int) -> Ints:
    """The positions of the n highest scores that are not negative, best first. The lower key wins a tie."""
    # Floats that are not negative order as their bits do, so one integer holds a score and its tie-break.
    bits, size = scores.astype(np.float32).view(np.int32), min(n, len(scores))
    heap, positions = np.full(size, -1, np.int64), np.empty(size, np.int32)
    found = 0
    for entry in range(len(scores) if size else 0):
        merit = np.int64(bits[entry] & _LOW_BITS) << 32 | (_LOW_BITS - keys[entry])
        if merit > heap[0] and scores[entry] >= 0:
            _sink(heap, positions, size, merit, entry)
            found += 1
    for end in range(size - 1, 0, -1):
        merit, entry, positions[end] = heap[end], positions[end], positions[0]
        _sink(heap, positions, end, merit, entry)
    return positions[: min(found, size)]
