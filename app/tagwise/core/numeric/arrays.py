"""Array types and the few array operations that the whole core shares."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagwise.core.numeric.compiling import inlined

Array = NDArray[Any]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Flags = NDArray[np.bool_]

_PAGE = 4096
NO_IDS: Ints = np.zeros(0, np.int32)
NO_WEIGHTS: Floats = np.zeros(0, np.float32)


class Sparse(NamedTuple):
    """Weighted rows in CSR layout, which compiled loops can read. Rows past the end are empty."""

    indptr: Ints
    keys: Ints
    weights: Floats

    @classmethod
    def of(cls, matrix: Any) -> "Sparse":
        """The rows of a scipy CSR matrix, in their stored order."""
        return cls(
            matrix.indptr.astype(np.int32, copy=False),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float32, copy=False),
        )

    @classmethod
    def empty(cls) -> "Sparse":
        return cls(np.zeros(1, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))


@inlined
def span_of(indptr: Array, row: int) -> tuple[int, int]:
    """Where a CSR row lies. An unknown row is empty."""
    return (np.int64(indptr[row]), np.int64(indptr[row + 1])) if 0 <= row < len(indptr) - 1 else (0, 0)  # type: ignore[return-value]


@inlined
def place_in(ordered: Array, value: int | np.int64) -> int:
    """How many entries of a rising array are below a value."""
    low, size = 0, len(ordered)
    while size > 1:  # Arithmetic in place of a branch, which would be mispredicted every other time.
        half = size >> 1
        low += half * (ordered[np.uint64(low + half)] < value)
        size -= half
    return low + 1 if size and ordered[np.uint64(low)] < value else low


@inlined
def position_of(ordered: Array, value: int) -> int:
    """Where a value stands in a rising array, or -1."""
    at = place_in(ordered, value)
    return at if at < len(ordered) and ordered[np.uint64(at)] == value else -1


@inlined
def floors_into(places: Longs, ordered: Array, values: Array) -> None:
    """For each value, the last entry of a rising array that is not above it, or else 0.

    The searches go in step, so that their waits for memory overlap.
    """
    for at in range(len(values)):
        places[at] = 0
    size = len(ordered)
    while size > 1:
        half = size >> 1
        for at in range(len(values)):
            places[at] += half * (ordered[np.uint64(places[at] + half)] <= values[at])
        size -= half


@inlined
def value_of(values: Array, at: int, default: float) -> float:
    """A learned value for an id that may be newer than the model.

    The last id of a library is never in use, so its value is that of anything of which nothing was learned. A new id
    takes it too, or an answer would tell it from one that was somebody's private one at the last training.
    """
    return values[min(at, len(values) - 1)] if at >= 0 and len(values) else default


def offsets(lengths: Array) -> Longs:
    """CSR row starts for rows of these lengths."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def spliced(array: Array, gone: Longs, before: Longs, values: Array) -> Array:
    """A copy without the entries at some positions, and with values before some of those that are left."""
    return np.insert(np.delete(array, gone), before, values)


def lengthened(array: Array, size: int) -> Array:
    """A copy with zeros up to exactly `size` rows.

    Zeros take no memory until they are written, so pages of them are not copied. Most ids may be of things long gone.
    """
    longer = np.zeros((size, *array.shape[1:]), array.dtype)
    source, target = (each.reshape(-1).view(np.uint8) for each in (np.ascontiguousarray(array), longer))
    paged = len(source) // _PAGE * _PAGE
    pages, into = (each[:paged].view(np.int64).reshape(-1, _PAGE // 8) for each in (source, target))
    np.copyto(into, pages, where=pages.any(axis=1, keepdims=True))
    target[paged : len(source)] = source[paged:]
    return longer
