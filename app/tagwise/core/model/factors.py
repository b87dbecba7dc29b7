"""Items' latent factors. A user's are solved for at each request, so they follow every new post."""

from typing import NamedTuple

import numpy as np

from tagwise.core.model.checking import IdLimits, check_ids, require
from tagwise.core.numeric.arrays import NO_IDS, Floats, Ints
from tagwise.core.numeric.compiling import inlined

SIZE = 64
CONFIDENCE, PENALTY = 10.0, 60.0


class Factors(NamedTuple):
    items: Ints
    """The items that have factors, the most saved first."""
    row: Ints
    """Each item's row, or -1."""
    vectors: Floats
    gram: Floats

    @classmethod
    def of(cls, items: Ints, vectors: Floats, limit: int) -> "Factors":
        row = np.full(limit, -1, np.int32)
        row[items] = np.arange(len(items))
        return cls(items, row, vectors, gram_of(vectors))

    @classmethod
    def empty(cls) -> "Factors":
        return cls.of(NO_IDS, np.zeros((0, SIZE), np.float32), 0)

    def check(self, limits: IdLimits) -> None:
        shapes = self.vectors.shape, self.gram.shape
        require(shapes == ((len(self.items), SIZE), (SIZE, SIZE)), "the factors have the wrong shape")
        check_ids(self.items, limits.items, "the factors")
        check_ids(self.row, len(self.items), "the factors' index", lowest=-1)


def gram_of(vectors: Floats) -> Floats:
    """G = YᵀY + λI"""
    return (vectors.T @ vectors + PENALTY * np.eye(SIZE)).astype(np.float32)


@inlined
def row_of_item(factors: Factors, item: int) -> int:
    """-1 for an item with no factors."""
    return factors.row[item] if 0 <= item < len(factors.row) else -1


@inlined
def dot(vectors: Floats, row: int, other: Floats) -> np.float32:
    total = np.float32(0)
    for at in range(SIZE):
        total += vectors[row, at] * other[at]
    return total


@inlined
def _multiply(into: Floats, x: Floats, rows: Ints, weights: Floats, fixed: Floats, gram: Floats, less: float) -> None:
    """(G + Σ c y yᵀ) x - less × Σ (1 + c) y"""
    for at in range(SIZE):
        into[at] = dot(gram, at, x)
    for entry, row in enumerate(rows):
        confidence = np.float32(CONFIDENCE) * weights[entry]
        factor = confidence * dot(fixed, row, x) - np.float32(less) * (np.float32(1) + confidence)
        for at in range(SIZE):
            into[at] += factor * fixed[row, at]


@inlined
def solve(x: Floats, rows: Ints, weights: Floats, fixed: Floats, gram: Floats, steps: int, work: Floats) -> None:
    """Improve x by conjugate gradients on (G + Σ c y yᵀ) x = Σ (1 + c) y, over the rows y of `fixed`.

    `work` is three rows of scratch space.
    """
    residual, direction, product = work[0], work[1], work[2]
    _multiply(product, x, rows, weights, fixed, gram, 1.0)
    for at in range(SIZE):
        residual[at] = direction[at] = -product[at]
    length = dot(work, 0, residual)
    for _ in range(steps):
        _multiply(product, direction, rows, weights, fixed, gram, 0.0)
        stride = length / (dot(work, 2, direction) + np.float32(1e-20))
        for at in range(SIZE):
            x[at] += stride * direction[at]
            residual[at] -= stride * product[at]
        shorter = dot(work, 0, residual)
        turn, length = shorter / (length + np.float32(1e-20)), shorter
        for at in range(SIZE):
            direction[at] = residual[at] + turn * direction[at]
