"""One page of a long ranking, without sorting all of it. Equal counts go in order of name, never of id."""

import numpy as np

from tagwise.core.library.names import Texts
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.tally import packed
from tagwise.core.numeric.arrays import Array, Ints, Longs
from tagwise.core.numeric.compiling import kernel

_BYTES_A_ROUND = 3
_FEW = 64


@kernel
def _bytes_at(names: Ragged, ids: Ints, depth: int) -> Ints:
    """A few bytes of each name as one number, and zeros past its end."""
    found = np.zeros(len(ids), np.int32)
    for at, id in enumerate(ids):
        start, end = bounds_of(names.spans, id)
        for position in range(start + depth, start + depth + _BYTES_A_ROUND):
            found[at] = found[at] * 256 + (names.data[position] if position < end else 0)
    return found


def _window(keys: Array, n: int, offset: int) -> tuple[Longs, int]:
    """The positions whose keys tie with or lie among those of a page, and the page's offset within them."""
    last = min(offset + n, len(keys)) - 1
    low, high = np.partition(keys, (offset, last))[[offset, last]]
    return np.flatnonzero((keys >= low) & (keys <= high)), offset - int(np.count_nonzero(keys < low))


def highest(counts: Array, ids: Array, names: Texts, n: int, offset: int = 0) -> Longs:
    """The positions of the highest counts. Each round settles ties by more of the names, until few are left."""
    if offset >= len(counts):
        return np.zeros(0, np.int64)
    ids, keys, depth = ids.astype(np.int32, copy=False), -counts, 0
    left, offset = _window(keys, n, offset)
    keys = keys[left]
    while len(left) > n + _FEW and (more := _bytes_at(names.pool.rows, ids[left], depth)).any():
        keys = packed(np.unique(keys).searchsorted(keys), more)
        kept, offset = _window(keys, n, offset)
        left, keys, depth = left[kept], keys[kept], depth + _BYTES_A_ROUND
    ranked = sorted(zip(keys.tolist(), names.many(ids[left]), left.tolist(), strict=True))
    return np.array([position for _, _, position in ranked[offset : offset + n]], np.int64)


def next_offset(total: int, n: int, offset: int) -> int | None:
    return offset + n if offset + n < total else None
