"""The usual winners of item benchmarks, with the settings that are customary for sparse data."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.numeric.arrays import Array
from tagwise.core.numeric.matrices import column_counts, divide_rows, scaled, top_product

Scorer = Callable[[Array], Array]
"""From a user's items to a score for every item."""

NEIGHBOURS = 200
_SWEEPS, _STEPS = 15, 3


def scorers(saved: Any, seed: int) -> Iterator[tuple[str, Scorer]]:
    """`saved` is users by items, with a one for each post."""
    yield "RP3beta", rp3beta(saved)
    yield "BM25", bm25(saved)
    for penalty in 50, 300:
        yield f"EASE {penalty}", ease(saved, penalty)
    for size, penalty in (32, 30), (64, 60):
        yield f"ALS {size}", als(saved, size, penalty, seed)


def _by_neighbours(similar: Any) -> Scorer:
    return lambda items: np.asarray(similar[items].sum(axis=0)).ravel()


def rp3beta(saved: Any, beta: float = 0.3) -> Scorer:
    """Paudel et al. (2016): a random walk from item to user to item, over the popularity of its end to the beta."""
    savers = column_counts(saved)
    to_users, to_items = divide_rows(saved.T.tocsr(), savers), divide_rows(saved, np.diff(saved.indptr))
    return _by_neighbours(top_product(to_users, scaled(to_items, columns=savers.clip(1) ** -beta), NEIGHBOURS))


def bm25(saved: Any, k1: float = 1.2, b: float = 0.5) -> Scorer:
    """Item neighbours, with each item as a document whose words are its savers."""
    savers = column_counts(saved)
    rarity = np.log(saved.shape[1] / (1 + np.diff(saved.indptr)))
    weighted = scaled(saved, rarity, (k1 + 1) / (k1 * (1 - b + b * savers / savers.mean()) + 1))
    return _by_neighbours(top_product(weighted.T, weighted, NEIGHBOURS))


def ease(saved: Any, penalty: float) -> Scorer:
    """Steck (2019). By Woodbury's identity it inverts the users' Gram matrix, whose size is bounded."""
    gram = (saved @ saved.T).toarray()
    inverse = np.linalg.inv(gram + penalty * np.eye(len(gram), dtype=np.float32))
    by_item = saved.T.tocsr()
    blocks = (by_item[start : start + 4096] for start in range(0, by_item.shape[0], 4096))
    diagonal = 1 - np.concatenate([np.asarray(block.multiply(block @ inverse).sum(axis=1)).ravel() for block in blocks])

    def score(items: Array) -> Array:
        return np.asarray(by_item @ (by_item[items] @ inverse).sum(axis=0) / diagonal)

    return score


def als(saved: Any, size: int, penalty: float, seed: int, confidence: float = 10) -> Scorer:
    """Hu, Koren and Volinsky (2008): a post counts `confidence` times as much as its absence."""
    random = np.random.default_rng(seed)
    users, items = (0.01 * random.random((count, size), np.float32) for count in saved.shape)
    by_item = saved.T.tocsr()
    for _ in range(_SWEEPS):
        _descend(users, items, saved, penalty, confidence)
        _descend(items, users, by_item, penalty, confidence)
    gram = items.T @ items + penalty * np.eye(size, dtype=np.float32)

    def score(own: Array) -> Array:
        held = items[own]
        return np.asarray(items @ np.linalg.solve(gram + (confidence - 1) * held.T @ held, confidence * held.sum(0)))

    return score


def _descend(free: Array, fixed: Array, saved: Any, penalty: float, confidence: float) -> None:
    """A few steps of conjugate gradient on every row's least squares at once."""
    gram = fixed.T @ fixed + penalty * np.eye(free.shape[1], dtype=np.float32)
    lengths, held = np.diff(saved.indptr), fixed[saved.indices]

    def times(vectors: Array) -> Array:
        dots = _dots(vectors.repeat(lengths, axis=0), held).ravel()
        return np.asarray(
            vectors @ gram + sp.csr_matrix(((confidence - 1) * dots, saved.indices, saved.indptr), saved.shape) @ fixed
        )

    direction = residual = confidence * (saved @ fixed) - times(free)
    for _ in range(_STEPS):
        bent, before = times(direction), _dots(residual, residual) + 1e-20
        step = before / (_dots(direction, bent) + 1e-20)
        free += step * direction
        residual = residual - step * bent
        direction = residual + _dots(residual, residual) / before * direction


def _dots(left: Array, right: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", left, right)[:, None])
