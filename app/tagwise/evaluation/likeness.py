"""How alike two items are, for the second paper's loose hits."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Array, Flags, Floats
from tagwise.core.numeric.matrices import heaviest, unit_rows
from tagwise.core.text import words
from tagwise.core.text.function_words import FUNCTION_WORDS

KEYWORDS = 30


class Likeness:
    """The cosine of two items' 30 most frequent words where both have text, and else of their tag counts."""

    def __init__(self, library: Library, corpus: Corpus, items: Array) -> None:
        self._items = np.unique(items)
        self._tags = unit_rows(corpus.item_tags[self._items])
        self._words, self._has_text = _keywords(library, corpus, self._items)

    def has_text(self, items: Array) -> Flags:
        return self._has_text[np.searchsorted(self._items, items)]

    def between(self, these: Array, those: Array) -> Floats:
        rows, columns = np.searchsorted(self._items, these), np.searchsorted(self._items, those)
        cosines: Floats = _cosines(self._tags, rows, columns)
        by_text = np.outer(self._has_text[rows], self._has_text[columns])
        if by_text.any():
            cosines[by_text] = _cosines(self._words, rows, columns)[by_text]
        return cosines


def _cosines(unit: Any, rows: Array, columns: Array) -> Any:
    return (unit[rows] @ unit[columns].T).toarray()


def _keywords(library: Library, corpus: Corpus, items: Array) -> tuple[Any, Flags]:
    """From the catalogue and from posts. A title alone does not count as text."""
    about = np.isin(corpus.item, items) & np.isin(corpus.post, np.flatnonzero(library.posts.words.lengths()))
    documents = [library.catalogue.words[item] for item in items.tolist()]
    documents += [library.posts.words[post] for post in corpus.post[about].tolist()]
    found, lengths = np.concatenate(documents), [len(document) for document in documents]
    row = np.repeat(np.searchsorted(items, np.concatenate((items, corpus.item[about]))), lengths)
    stem, place = found >> 2, found & 3
    stop_words = words.split_many([(word, None, None) for word in FUNCTION_WORDS])[1] >> 2
    telling = (place != words.ADDRESS) & ~np.isin(stem, stop_words)
    stems, column = np.unique(stem[telling], return_inverse=True)
    counts = sp.csr_matrix((np.ones(len(column), np.float32), (row[telling], column)), shape=(len(items), len(stems)))
    has_text = np.bincount(row[telling & (place == words.TEXT)], minlength=len(items)) > 0
    return unit_rows(heaviest(counts, KEYWORDS)), has_text
