"""Learns items' latent factors by alternating least squares, from who saved what and how it was tagged.

On Last.fm a fit takes 0.08 s, against 2.0 s with `np.linalg.solve`, which would make a training about 40% longer. The
`implicit` library takes 0.21 s, but serving needs the same solver: 6 µs a user, against its 66.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.corpus import Corpus
from tagwise.core.model.factors import SIZE, Factors, gram_of, solve
from tagwise.core.numeric.arrays import Floats, Sparse
from tagwise.core.numeric.compiling import bulk_kernel
from tagwise.core.numeric.matrices import column_counts, scaled
from tagwise.core.numeric.shards import Runner

MAX_ITEMS, MAX_USERS, MAX_TAGS = 30_000, 15_000, 4000
_TYPICAL_ROW = 40
_SWEEPS = 6
_BLOCK = 8192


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
        gram = gram_of(fixed)
        shards = [(part, free[at * _BLOCK :][:_BLOCK], fixed, gram) for at, part in enumerate(blocks[sweep % 2])]
        vectors[sweep % 2] = np.concatenate(run(_sweep_block, shards))
    return Factors.of(items, vectors[1], public.item_limit)
