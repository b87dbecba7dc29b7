"""Latent factors by alternating least squares on who saved what and how it was tagged.

Only items' factors are kept: a user's are solved for at each request, so they follow every new post.
"""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.corpus import Corpus
from tagwise.core.numeric.arrays import Floats, Ints, Sparse
from tagwise.core.numeric.compiling import bulk_kernel, inlined
from tagwise.core.numeric.matrices import column_counts, scaled
from tagwise.core.numeric.shards import Runner

SIZE = 64
MAX_ITEMS, MAX_USERS, MAX_TAGS = 30_000, 15_000, 4000
CONFIDENCE, PENALTY = 10.0, 60.0
_TYPICAL_ROW = 40
_SWEEPS = 6
_BLOCK = 8192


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
        return cls(items, row, vectors, _gram(vectors))


def _gram(vectors: Floats) -> Floats:
    return (vectors.T @ vectors + PENALTY * np.eye(SIZE)).astype(np.float32)


@inlined
def dot(vectors: Floats, row: int, other: Floats) -> np.float32:
    total = np.float32(0)
    for at in range(SIZE):
        total += vectors[row, at] * other[at]
    return total


@inlined
def solve(x: Floats, rows: Ints, weights: Floats, fixed: Floats, gram: Floats, steps: int, work: Floats) -> None:
    """Improve x by conjugate gradients on (G + Σ c y yᵀ) x = Σ (1 + c) y, over the rows y of `fixed`."""
    residual, direction, product = work[0], work[1], work[2]
    length = np.float32(0)
    for step in range(steps + 1):
        source = direction if step else x
        for at in range(SIZE):
            product[at] = dot(gram, at, source)
        for entry, row in enumerate(rows):
            confidence = np.float32(CONFIDENCE) * weights[entry]
            factor = confidence * dot(fixed, row, source) - (np.float32(0) if step else np.float32(1) + confidence)
            for at in range(SIZE):
                product[at] += factor * fixed[row, at]
        if step:
            stride = length / (dot(work, 2, direction) + np.float32(1e-20))
            for at in range(SIZE):
                x[at] += stride * direction[at]
                residual[at] -= stride * product[at]
        else:
            for at in range(SIZE):
                residual[at], direction[at] = -product[at], 0
        shorter = dot(work, 0, residual)
        turn = shorter / (length + np.float32(1e-20)) if step else np.float32(0)
        for at in range(SIZE):
            direction[at] = residual[at] + turn * direction[at]
        length = shorter


@bulk_kernel
def _sweep(saved: Sparse, start: Floats, fixed: Floats, gram: Floats) -> Floats:
    solved, work = start.copy(), np.zeros((3, SIZE), np.float32)
    for row in range(len(solved)):
        first, last = saved.indptr[row], saved.indptr[row + 1]
        solve(solved[row], saved.keys[first:last], saved.weights[first:last], fixed, gram, 3, work)
    return solved


def _sweep_block(saved: Sparse, start: Floats, fixed: Floats, gram: Floats) -> Floats:
    return _sweep(saved, start, fixed, gram)


def _rows_to_fit(public: Corpus, random: np.random.Generator) -> Any:
    """Users by items, then the widest tags by items, so that an item with few savers is placed by its tags too.

    Long rows weigh less, or a few heavy users and universal tags would take all the factors.
    """
    users = np.flatnonzero(np.diff(public.user_items.indptr) > 1)
    saved = public.user_items[np.sort(random.permutation(users)[:MAX_USERS])]
    spread = column_counts(public.item_tags)
    tags = np.argsort(-spread, kind="stable")[: min(MAX_TAGS, np.count_nonzero(spread >= 5))]
    tagged = public.item_tags[:, tags].T.tocsr().sqrt()
    parts = [(saved, 3.0), (tagged, 1.5)]
    return [scaled(rows, np.minimum(most, np.sqrt(_TYPICAL_ROW / np.diff(rows.indptr)))) for rows, most in parts]


def fit_factors(public: Corpus, seed: int, run: Runner) -> Factors:
    random = np.random.default_rng(seed)
    saved, tagged = _rows_to_fit(public, random)
    savers = column_counts(saved)
    items = np.argsort(-savers, kind="stable")[: min(MAX_ITEMS, np.count_nonzero(savers > 1))].astype(np.int32)
    rows = sp.vstack([saved[:, items], tagged[:, items]], "csr")
    sides = rows, rows.T.tocsr()
    vectors = [(0.03 * random.standard_normal((side.shape[0], SIZE))).astype(np.float32) for side in sides]
    blocks = [[Sparse.of(side[at : at + _BLOCK]) for at in range(0, side.shape[0], _BLOCK)] for side in sides]
    for sweep in range(2 * _SWEEPS if len(items) else 0):
        free, fixed = vectors[sweep % 2], vectors[1 - sweep % 2]
        gram = _gram(fixed)
        shards = [(part, free[at * _BLOCK :][:_BLOCK], fixed, gram) for at, part in enumerate(blocks[sweep % 2])]
        vectors[sweep % 2] = np.concatenate(run(_sweep_block, shards))
    return Factors.of(items, vectors[1], public.item_limit)
