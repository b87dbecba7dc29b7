"""Whether posts that share a time are stored as they were saved, or as some file was sorted."""

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.tally import packed

_GAPS, _LATEST_POSTS = 4, 500_000
_LEAST_PAIRS, _UNANIMOUS = 50, 0.95


def are_sorted(corpus: Corpus) -> bool:
    """Whether users who saved two items at one time nearly all have them in one order. People do not agree so well."""
    order = np.argsort(corpus.user[-_LATEST_POSTS:], kind="stable")
    user, item, time = (column[-_LATEST_POSTS:][order] for column in (corpus.user, corpus.item, corpus.time))
    gaps = range(1, _GAPS + 1)
    tied = [np.flatnonzero((user[gap:] == user[:-gap]) & (time[gap:] == time[:-gap])) for gap in gaps]
    first, second = item[np.concatenate(tied)], item[np.concatenate([*map(np.add, tied, gaps)])]
    pairs = packed(np.minimum(first, second), np.maximum(first, second))
    by_pair = np.argsort(pairs, kind="stable")
    rising, repeats = (first < second)[by_pair], np.flatnonzero(np.diff(pairs[by_pair]) == 0)
    return bool(len(repeats) >= _LEAST_PAIRS and (rising[repeats] == rising[repeats + 1]).mean() >= _UNANIMOUS)
