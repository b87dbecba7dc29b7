"""Row operations on scipy CSR matrices. Products keep each row's heaviest entries, so that their size stays linear."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.numeric.arrays import Array, Floats, Ints, Longs, Sparse, offsets
from tagwise.core.numeric.compiling import bulk_kernel
from tagwise.core.numeric.selection import best_by_code
from tagwise.core.numeric.shards import Runner, run_locally

_BLOCKS = 4
_LEAST_BLOCK = 20_000
_NO_CODES: Longs = np.zeros(0, np.int64)


@bulk_kernel
def _top_product(
    left: Sparse, right: Sparse, columns: int, codes: Longs, n: int, skip_from: int
) -> tuple[Ints, Ints, Floats]:
    rows = len(left.indptr) - 1
    lengths = np.zeros(rows, np.int32)
    keys, weights = np.empty(rows * n, np.int32), np.empty(rows * n, np.float32)
    slot, seen, sums = np.zeros(columns, np.int32), np.empty(columns, np.int32), np.empty(columns, np.float32)
    kept = 0
    for row in range(rows):
        size = 0
        for at in range(left.indptr[row], left.indptr[row + 1]):
            middle, weight = left.keys[at], left.weights[at]
            for position in range(right.indptr[middle], right.indptr[middle + 1]):
                column = right.keys[position]
                if slot[column] == 0:
                    seen[size], sums[size] = column, 0
                    size += 1
                    slot[column] = size
                sums[slot[column] - 1] += weight * right.weights[position]
        if skip_from >= 0 and slot[skip_from + row]:
            sums[slot[skip_from + row] - 1] = -1
        if size:
            for at in best_by_code(sums[:size], seen, codes, n):
                keys[kept], weights[kept] = seen[at], sums[at]
                lengths[row] += 1
                kept += 1
        for at in range(size):
            slot[seen[at]] = 0
    return lengths, keys[:kept].copy(), weights[:kept].copy()


def _block(
    left: Sparse, right: Sparse, columns: int, codes: Longs, n: int, skip_from: int
) -> tuple[Ints, Ints, Floats]:
    return _top_product(left, right, columns, codes, n, skip_from)


def top_product(
    left: Any, right: Any, n: int, run: Runner = run_locally, diagonal: bool = True, codes: Longs = _NO_CODES
) -> Any:
    """The n heaviest entries of each row of `left @ right`, heaviest first. The columns' codes break ties."""
    left, rows, shared = left.tocsr(), left.shape[0], Sparse.of(right.tocsr())
    step = max(_LEAST_BLOCK, -(-rows // _BLOCKS))
    blocks = [
        (Sparse.of(left[start : start + step]), shared, right.shape[1], codes, n, -1 if diagonal else start)
        for start in range(0, max(rows, 1), step)
    ]
    lengths, keys, weights = (np.concatenate(part) for part in zip(*run(_block, blocks), strict=True))
    return sp.csr_matrix((weights, keys, offsets(lengths)), shape=(rows, right.shape[1]))


def top_of(matrix: Any, n: int, codes: Longs = _NO_CODES) -> Any:
    """The n heaviest entries of each row, heaviest first."""
    return top_product(matrix, sp.identity(matrix.shape[1], np.float32, "csr"), n, codes=codes)


def scaled(matrix: Any, rows: Any = None, columns: Any = None) -> Any:
    """A CSR matrix with each entry multiplied by its row's and its column's factor, in the same order."""
    weights = matrix.data.astype(np.float32)
    if rows is not None:
        weights *= np.repeat(np.asarray(rows, np.float32), np.diff(matrix.indptr))
    if columns is not None:
        weights *= np.asarray(columns, np.float32)[matrix.indices]
    return sp.csr_matrix((weights, matrix.indices.copy(), matrix.indptr), shape=matrix.shape)


def column_counts(matrix: Any) -> Floats:
    """The number of entries in each column of a CSR matrix."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1]).astype(np.float32)


def unit_rows(matrix: Any) -> Any:
    """v / |v|, so that the product of two rows is their cosine (Eq. 4 and 8). A zero vector stays zero."""
    squares = np.square(matrix.data, dtype=np.float64)
    return divide_rows(matrix, np.sqrt(reduce_rows(np.add, squares, matrix.indptr)))


def heaviest(matrix: Any, limit: int) -> Any:
    """Each row's `limit` largest positive entries, in their stored order. Of equal ones the earlier stay."""
    lengths = np.diff(matrix.indptr)
    long = lengths > limit
    entries = np.flatnonzero(np.repeat(long, lengths))
    row = np.repeat(np.arange(np.count_nonzero(long)), lengths[long])
    ranked = entries[np.lexsort((-matrix.data[entries], row))]
    kept = matrix.copy()
    kept.data[ranked[np.arange(len(row)) - offsets(lengths[long])[row] >= limit]] = 0
    kept.eliminate_zeros()
    return kept


def reduce_rows(operation: np.ufunc, values: Array, indptr: Array) -> Array:
    filled = np.diff(indptr) > 0
    result = np.zeros(len(filled))
    result[filled] = operation.reduceat(values, indptr[:-1][filled])
    return result


def divide_rows(matrix: Any, divisors: Array) -> Any:
    each = np.repeat(np.where(divisors > 0, divisors, 1).astype(np.float32), np.diff(matrix.indptr))
    data = (matrix.data / each).astype(np.float32, copy=False)
    return sp.csr_matrix((data, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def leading_axes(matrix: Any, n: int, seed: int) -> tuple[Floats, Floats]:
    """Up to n right singular vectors, as columns, and their singular values.

    It is a randomised SVD (Halko, Martinsson and Tropp, 2011), with three power iterations.
    """
    probes = np.random.default_rng(seed).standard_normal((matrix.shape[1], n + 10), np.float32)
    basis = np.linalg.qr(matrix @ probes)[0]
    for _ in range(3):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis))[0]
    axes, values, _ = np.linalg.svd(matrix.T @ basis, full_matrices=False)
    return axes[:, :n], values[:n]
