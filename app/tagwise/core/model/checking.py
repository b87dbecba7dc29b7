"""Kernels check no bounds, so a model's ids and shapes are checked once, when it loads."""

from typing import NamedTuple

import numpy as np

from tagwise.core.numeric.arrays import Array, Sparse


class DamagedModel(Exception):
    """The stored values cannot be what a training wrote."""


class IdLimits(NamedTuple):
    """Every id in a model lies below these, which are those of the library that it was learned from."""

    users: int
    items: int
    tags: int


def require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise DamagedModel(fault)


def check_ids(ids: Array, limit: int, what: str, lowest: int = 0) -> None:
    require(not ids.size or (ids.min() >= lowest and ids.max() < limit), f"{what} holds an id that is out of range")


def check_lengths(what: str, *columns: Array) -> None:
    require(len({len(column) for column in columns}) == 1, f"the columns of {what} differ in length")


def check_order(values: Array, what: str) -> None:
    require(np.all(values[1:] >= values[:-1]), f"{what} is out of order")


def check_weights(weights: Array, what: str) -> None:
    require(not weights.size or (weights.min() >= 0 and weights.max() < np.inf), f"{what} holds an impossible weight")


def check_sparse(rows: Sparse, limit: int, what: str) -> None:
    indptr, keys, weights = rows
    require(len(indptr) > 0 and indptr[0] == 0 and indptr[-1] == len(keys), f"the rows of {what} do not cover it")
    check_order(indptr, what)
    check_lengths(what, keys, weights)
    check_ids(keys, limit, what)
    check_weights(weights, what)
