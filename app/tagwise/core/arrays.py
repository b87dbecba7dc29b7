"""Array types and the few array operations that the whole core shares."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Flags = NDArray[np.bool_]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile a loop over arrays on first use, and keep the machine code on disk."""
    maths = {"contract", "reassoc", "nsz", "arcp"}
    return cast(_Function, numba.njit(cache=True, nogil=True, fastmath=maths, error_model="numpy")(function))


class Sparse(NamedTuple):
    """Weighted rows in CSR layout, which compiled loops can read. Rows past the end are empty."""

    indptr: Longs
    keys: Ints
    weights: Floats

    @classmethod
    def of(cls, matrix: Any) -> "Sparse":
        """The rows of a scipy CSR matrix, in their stored order."""
        return cls(
            matrix.indptr.astype(np.int64),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float32, copy=False),
        )

    @classmethod
    def empty(cls) -> "Sparse":
        return cls(np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32))


def offsets(lengths: Array) -> Longs:
    """CSR row starts for rows of these lengths."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))
