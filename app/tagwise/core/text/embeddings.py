"""An encoder's vectors in eight bits, and the loops that compare them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagwise.core.numeric.arrays import Array, Floats, Ints, Longs
from tagwise.core.numeric.bits import ones
from tagwise.core.numeric.compiling import inlined, kernel

Vector = NDArray[np.int8]
NO_VECTOR: Vector = np.zeros(0, np.int8)

TYPICAL = 28
"""The root mean square of a vector's entries. It leaves room for entries 4.5 times as large."""
SPREAD = 0.07
"""The standard deviation of standardised cosines between unrelated texts."""


class Embeddings(NamedTuple):
    """Vectors of one length as compiled loops read them."""

    values: Array
    """int8, a row a vector. The width is a multiple of 64."""
    signs: Array
    """A bit for each entry, in int64s. Vectors that are alike differ in few."""
    stretch: float
    """What standardises this encoder's cosines."""


def quantised(vector: Floats) -> Vector:
    width = -(-len(vector) // 64) * 64
    scaled = np.zeros(width, np.float32)
    scaled[: len(vector)] = vector * (TYPICAL * width**0.5 / (float(vector @ vector) ** 0.5 or 1))
    return np.array(np.rint(scaled.clip(-127, 127)), np.int8)


def signs_of(vectors: Array) -> Longs:
    return np.packbits(vectors > 0, axis=-1).view(np.int64)


@inlined
def dot(values: Array, row: int, vector: Vector) -> int:
    total = np.int32(0)
    for at in range(len(vector)):
        total = np.int32(total + np.int32(values[np.uint64(row), np.uint64(at)]) * np.int32(vector[np.uint64(at)]))
    return total  # type: ignore[return-value]


@inlined
def standardised(cosine: float, stretch: float) -> float:
    """A cosine as if unrelated texts had the usual spread. It keeps 0, 1 and the order."""
    odds = ((1 + min(cosine, 0.9999)) / (1 - min(cosine, 0.9999)) + 1e-9) ** stretch
    return (odds - 1) / (odds + 1)  # type: ignore[no-any-return]


@kernel
def cosines(embeddings: Embeddings, rows: Ints, vector: Vector) -> Floats:
    """Standardised, and 0 for a negative row. They may be negative."""
    found = np.zeros(len(rows), np.float32)
    for at, row in enumerate(rows):
        if row >= 0 and len(vector):
            cosine = dot(embeddings.values, row, vector) / (TYPICAL**2 * len(vector))
            found[at] = standardised(max(cosine, -1.0), embeddings.stretch)
    return found


@kernel
def likeliest(embeddings: Embeddings, rows: Ints, signs: Longs, n: int, all_equals: bool = False) -> Ints:
    """The rising positions of the n rows whose signs differ least from these.

    Of equals it takes the earlier, unless it is to take all, for rows that stand in no order that may show.
    It takes a few nanoseconds a row. Ask for several times as many as are needed, and rank them by their cosines.
    """
    width = 64 * len(signs)
    distances, counts = np.empty(len(rows), np.int32), np.zeros(width + 2, np.int32)
    for at, row in enumerate(rows):
        distance = width + 1
        if row >= 0:
            distance = 0
            for word in range(len(signs)):
                distance += ones(embeddings.signs[np.uint64(row), np.uint64(word)] ^ signs[np.uint64(word)])
        distances[at] = distance
        counts[np.uint64(distance)] += 1
    limit, room = 0, n
    while limit < width and counts[limit] < room:
        room -= counts[limit]
        limit += 1
    found, size, room = np.empty(len(rows), np.int32), 0, len(rows) if all_equals else room
    for at in range(len(rows)):
        if distances[at] < limit or (distances[at] == limit and room > 0):
            room -= distances[at] == limit
            found[size] = at
            size += 1
    return found[:size]
