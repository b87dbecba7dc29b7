"""Tagging from a page's text alone: nearest neighbours by meaning and by letters, and a linear classifier.

Each takes posts in order of time. It answers for the rows from `cut` on, and learns from the rows before `cut`, or, if
it is `live`, from every row before the one that is asked about.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from tagwise.core.numeric.arrays import Array, offsets
from tagwise.core.numeric.matrices import column_counts, scaled, unit_rows
from tagwise.core.text.passages import Page
from tagwise.core.text.plain import address_words
from tagwise.evaluation.peers.ranking import best

NEIGHBOURS = 30
MAX_CLASSIFIED = 8000
"""The classifier learns from so many of the latest posts, since its cost is the cube of their number."""
PENALTY = 1.0
_CHARACTERS = 1000
_BLOCK = 500


def text_peers(
    pages: Sequence[Page], vectors: Array | None, tags: Any, cut: int, live: bool, n: int
) -> Iterator[tuple[str, list[Array]]]:
    """Each peer's lists. `tags` is posts by tags, and `vectors` has the encoder's for each post, if there is one."""

    def lists(weights: Iterable[Array]) -> list[Array]:
        return [best(np.arange(tags.shape[1]), scores, n) for block in weights for scores in block @ tags]

    if vectors is not None:
        centred = vectors - vectors[:cut].mean(axis=0, dtype=np.float32)
        centred /= np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-6)
        yield "encoder kNN", lists(_nearest(lambda rows: centred[rows] @ centred.T, cut, len(pages), live))
    texts = [f"{title or ''} {(text or '')[:_CHARACTERS]} {address_words(item)}".lower() for title, item, text in pages]
    words, spellings = _counts(text.split() for text in texts)
    letters = _tf_idf(words @ _counts(map(_grams, spellings))[0], least=2)
    yield "n-gram kNN", lists(_nearest(lambda rows: _cosines(letters, rows), cut, len(pages), live))
    # The title counts twice.
    tokens = [
        re.findall(r"\w\w+", f"{(page.title or '').lower()} {text}") for page, text in zip(pages, texts, strict=True)
    ]
    terms = _tf_idf(_counts([*each, *map(" ".join, pairwise(each))] for each in tokens)[0], least=2)
    yield "linear classifier", lists([ridge(terms, cut, live)])


def _grams(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[at : at + size] for size in (3, 4, 5) for at in range(len(padded) - size + 1)]


def _counts(documents: Iterable[list[str]]) -> tuple[Any, list[str]]:
    """Documents by terms, and the terms."""
    terms: dict[str, int] = {}
    rows = [[terms.setdefault(term, len(terms)) for term in document] for document in documents]
    keys, starts = np.array([key for row in rows for key in row], np.int32), offsets(np.array([*map(len, rows)], int))
    counts = sp.csr_matrix((np.ones(len(keys), np.float32), keys, starts), shape=(len(rows), len(terms)))
    counts.sum_duplicates()
    return counts, list(terms)


def _tf_idf(counts: Any, least: int) -> Any:
    holders = column_counts(counts)
    counts.data = 1 + np.log(counts.data)
    weights = scaled(counts, columns=(1 + np.log((1 + counts.shape[0]) / (1 + holders))) * (holders >= least))
    weights.eliminate_zeros()
    return unit_rows(weights)


def _cosines(unit: Any, rows: slice) -> Array:
    asked = unit[rows]
    used = np.unique(asked.indices)
    return np.asarray((unit[:, used] @ asked[:, used].T.toarray()).T)


def _nearest(likeness: Callable[[slice], Array], cut: int, end: int, live: bool) -> Iterator[Array]:
    """Each asked post's weights on the others: for the 30 most alike, their likeness cubed."""
    for start in range(cut, end, _BLOCK):
        alike = likeness(slice(start, start + _BLOCK))
        weights = np.zeros(alike.shape, np.float32)
        for at, row in enumerate(alike):
            known = start + at if live else cut
            nearest = best(np.arange(known), row[:known], NEIGHBOURS)
            weights[at, nearest] = row[nearest] ** 3
        yield weights


def ridge(terms: Any, cut: int, live: bool) -> Array:
    """Each asked post's weights on the others, under one least-squares classifier for each tag.

    With K + λI = L Lᵀ, the fit to the posts before i predicts L[i, :i] L[:i, :i]⁻¹ Y for it. So one factorisation gives
    a classifier that is fitted again after every post.
    """
    first = max(0, cut - MAX_CLASSIFIED)
    unit, cut = terms[first:], cut - first
    size = unit.shape[0]
    kernel = np.empty((size, size), np.float32)
    for start in range(0, size, _BLOCK):
        kernel[start : start + _BLOCK] = _cosines(unit, slice(start, start + _BLOCK)) + 1  # The one is an intercept.
    kernel[np.diag_indices(size)] += PENALTY
    lower = scipy.linalg.cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
    seen = lower[cut:] * (np.arange(size) < (np.arange(cut, size)[:, None] if live else cut))
    weights = scipy.linalg.solve_triangular(lower, seen.T, trans="T", lower=True, check_finite=False).T
    return np.pad(weights, ((0, 0), (first, 0)))
