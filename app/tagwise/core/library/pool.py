"""Rows of varying length in one flat array: compact, changeable, and readable by compiled loops."""

from typing import NamedTuple

import numpy as np

from tagwise.core.numeric.arrays import Array, Ints, lengthened, offsets
from tagwise.core.numeric.compiling import bulk_kernel, inlined, kernel

MAX_ENTRIES = 2**31 - 1


class Ragged(NamedTuple):
    spans: Ints
    """The start and end in `data` of each row."""
    data: Array


@inlined
def bounds_of(spans: Ints, row: int) -> tuple[int, int]:
    return (spans[row, 0], spans[row, 1]) if 0 <= row < len(spans) else (0, 0)


@inlined
def holds(data: Array, start: int, end: int, value: int) -> bool:
    """Whether a value is in a short row, in any order."""
    found = False
    for at in range(start, end):
        found |= data[np.uint32(at)] == value
    return found


@kernel
def row_of(rows: Ragged, row: int) -> Array:
    """One row, which is empty when unknown."""
    start, end = bounds_of(rows.spans, row)
    return rows.data[start:end]


@bulk_kernel
def _gather(rows: Ragged, wanted: Ints, into: Array) -> None:
    at = 0
    for row in wanted:
        for position in range(rows.spans[row, 0], rows.spans[row, 1]):
            into[at] = rows.data[position]
            at += 1


def grown(array: Array, size: int, fill: float = 0) -> Array:
    """The array itself if it has `size` rows, else a copy with room to spare."""
    if size <= len(array):
        return array
    larger = lengthened(array, size + size // 16 + 64)
    if fill:
        larger[len(array) :] = fill
    return larger


class Pool:
    """A row that outgrows its place moves to the end; a full pool is packed again, so garbage stays bounded."""

    def __init__(self, dtype: type) -> None:
        self.rows = Ragged(np.zeros((0, 2), np.int32), np.zeros(0, dtype))
        self.used = 0
        self._room: dict[int, int] = {}

    @classmethod
    def of(cls, lengths: Array, data: Array) -> "Pool":
        pool = cls(data.dtype.type)
        filled = np.flatnonzero(lengths)
        pool.cover(len(lengths))
        pool.extend(filled, lengths[filled], data)
        return pool

    def __getitem__(self, row: int) -> Array:
        spans, data = self.rows
        return data[spans.item(row, 0) : spans.item(row, 1)] if 0 <= row < len(spans) else data[:0]

    def __setitem__(self, row: int, values: Array) -> None:
        self.reserve(row, len(values))
        spans, data = self.rows
        spans[row, 1] = spans[row, 0] + len(values)
        data[spans[row, 0] : spans[row, 1]] = values

    def clear(self, row: int) -> None:
        if 0 <= row < len(self.rows.spans):
            self.rows.spans[row] = 0
            self._room.pop(row, None)

    def lengths(self) -> Ints:
        return self.rows.spans[:, 1] - self.rows.spans[:, 0]

    def cover(self, size: int) -> None:
        """Make rows below `size` addressable."""
        if size > len(self.rows.spans):
            self.rows = Ragged(grown(self.rows.spans, size), self.rows.data)

    def take(self, wanted: Array) -> tuple[Ints, Array]:
        """The lengths of some rows, and their entries end to end."""
        spans = self.rows.spans[wanted]
        lengths = spans[:, 1] - spans[:, 0]
        data = np.empty(lengths.sum(), self.rows.data.dtype)
        _gather(self.rows, np.ascontiguousarray(wanted, np.int32), data)
        return lengths, data

    def extend(self, rows: Array, lengths: Array, data: Array) -> None:
        """Set many rows at once, from their entries end to end."""
        if len(rows):
            self.cover(int(rows.max()) + 1)
            start = self._claim(len(data))
            bounds = offsets(lengths) + start
            self.rows.spans[rows, 0], self.rows.spans[rows, 1] = bounds[:-1], bounds[1:]
            self.rows.data[start : start + len(data)] = data

    def with_rows(self, rows: Array, lengths: Array, data: Array) -> "Pool":
        """A copy in which many rows have other entries."""
        copy = Pool(self.rows.data.dtype.type)
        copy.rows, copy.used = Ragged(self.rows.spans.copy(), self.rows.data), self.used
        copy.rows.spans[rows[rows < len(copy.rows.spans)]] = 0
        copy._pack(len(data))  # Into an array of its own.
        copy.extend(rows, lengths, data)
        return copy

    def reserve(self, row: int, size: int, spare: int = 0) -> None:
        """Let a row grow in place to `size` entries."""
        self.cover(row + 1)
        start, end = self.rows.spans[row].tolist()
        if size > self._room.get(row, end - start):
            moved = self._claim(size + spare)
            values = self[row]
            self.rows.data[moved : moved + len(values)] = values
            self.rows.spans[row] = moved, moved + len(values)
            if spare:
                self._room[row] = size + spare
            else:
                self._room.pop(row, None)

    def make_room(self, row: int, more: int) -> None:
        """Reserve for a row that is likely to keep growing."""
        spans = self.rows.spans
        size = more + (spans.item(row, 1) - spans.item(row, 0) if row < len(spans) else 0)
        if size > self._room.get(row, -1):
            self.reserve(row, size, size // 4 + 2)

    def _claim(self, size: int) -> int:
        if self.used + size > len(self.rows.data):
            self._pack(size)
        self.used += size
        return self.used - size

    def _pack(self, extra: int) -> None:
        filled = np.flatnonzero(self.lengths()).astype(np.int32)
        bounds = offsets(self.rows.spans[filled, 1] - self.rows.spans[filled, 0])
        self.used = int(bounds[-1])
        needed = self.used + extra
        if needed > MAX_ENTRIES:
            raise MemoryError("one process cannot hold more than 2**31 taggings, words or bytes of titles")
        spare = max(needed // 8, min(needed // 2, 2**20)) + 1024
        data = np.empty(min(needed + spare, MAX_ENTRIES), self.rows.data.dtype)
        _gather(self.rows, filled, data)
        spans = np.zeros(self.rows.spans.shape, np.int32)  # The rows of ids that are long gone stay untouched.
        spans[filled, 0], spans[filled, 1] = bounds[:-1], bounds[1:]
        self.rows = Ragged(spans, data)
        self._room.clear()
