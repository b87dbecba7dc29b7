"""Live counts by row and key. An entry packs its key above its count, so that a row sorts by key."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.pool import Pool, Ragged, bounds_of
from tagwise.core.numeric.arrays import Array, Flags, Ints, Longs, offsets, place_in
from tagwise.core.numeric.compiling import fixed_kernel, inlined, kernel

COUNT = 2**32 - 1
_BLOCK = 64


@inlined
def place_of(entries: Longs, key: int) -> int:
    return place_in(entries, np.int64(key) << 32)


@inlined
def count_of(entries: Longs, key: int) -> int:
    at = place_of(entries, key)
    return entries[at] & COUNT if at < len(entries) and entries[at] >> 32 == key else 0


@inlined
def count_in(tally: Ragged, row: int, key: int) -> int:
    start, end = bounds_of(tally.spans, row)
    return count_of(tally.data[start:end], key)


@fixed_kernel
def _change(rows: Ragged, row: int, keys: Ints, step: int) -> None:
    spans, data = rows
    for key in keys:
        start, end = spans[row, 0], spans[row, 1]
        at = start + place_of(data[start:end], key)
        if at == end or data[at] >> 32 != key:
            for position in range(end, at, -1):
                data[position] = data[position - 1]
            data[at] = np.int64(key) << 32
            spans[row, 1] += 1
        data[at] += step
        if data[at] & COUNT == 0:
            for position in range(at, end - 1):
                data[position] = data[position + 1]
            spans[row, 1] -= 1


def tally_of(counts: Any) -> Pool:
    """From a CSR matrix of counts with sorted indices."""
    return Pool.of(np.diff(counts.indptr), packed(counts.indices, counts.data))


def matrix_of(tally: Pool, shape: tuple[int, int]) -> Any:
    """The reverse of `tally_of`."""
    lengths, entries = tally.take(np.arange(min(shape[0], len(tally.rows.spans))))
    keys, counts = unpacked(entries)
    return sp.csr_matrix(
        (counts.astype(np.float32), keys, offsets(np.pad(lengths, (0, shape[0] - len(lengths))))), shape
    )


def count(tally: Pool, row: int, keys: Ints, step: int) -> None:
    """Add 1 or -1 to each key of a row."""
    if step > 0:
        tally.make_room(row, len(keys))
    _change(tally.rows, row, keys, step)


@kernel
def _holding(spans: Ints, entries: Longs, key: int) -> Flags:
    # One straight pass finds the blocks that hold the key, and rules out most rows without a search.
    blocks = np.ones(len(entries) // _BLOCK + 1, np.bool_)
    for block in range(len(blocks) - 1):
        found = False
        for at in range(_BLOCK):
            found |= entries[np.uint64(block * _BLOCK + at)] >> 32 == key
        blocks[block] = found
    holding = np.zeros(len(spans), np.bool_)
    for row in range(len(spans)):
        start, end = spans[row, 0], spans[row, 1]
        if blocks[np.uint32(start) // _BLOCK] | blocks[np.uint32(end) // _BLOCK] | (end - start > _BLOCK):
            holding[row] = count_of(entries[start:end], key) > 0
    return holding


def rows_with(tally: Pool, key: int) -> Ints:
    """A search of the whole tally."""
    spans, entries = tally.rows
    return np.flatnonzero(_holding(spans, entries[: tally.used], key)).astype(np.int32)


def packed(high: Array, low: Array) -> Longs:
    """Two ids, or a key and its count, in one number that sorts by the first."""
    entries = high.astype(np.int64)
    entries <<= 32
    entries |= low.astype(np.int32, copy=False)
    return entries


def unpacked(entries: Longs) -> tuple[Ints, Ints]:
    """The two halves again, such as the keys and counts of a row."""
    return (entries >> 32).astype(np.int32), (entries & COUNT).astype(np.int32)
