"""One page of a long ranking, without sorting all of it."""

import numpy as np

from tagwise.core.numeric.arrays import Array, Longs


def highest(counts: Array, n: int, offset: int = 0) -> Longs:
    """The positions of the highest counts, which fit in 31 bits. Equal ones keep their order."""
    keys = np.arange(len(counts)) - (counts.astype(np.int64) << 32)
    if offset + n < len(keys):
        keys = np.partition(keys, offset + n)[: offset + n]
    if 0 < offset < len(keys):
        keys = np.partition(keys, offset)
    positions: Longs = np.sort(keys[offset:]) & 0xFFFFFFFF
    return positions


def next_offset(total: int, n: int, offset: int) -> int | None:
    return offset + n if offset + n < total else None
