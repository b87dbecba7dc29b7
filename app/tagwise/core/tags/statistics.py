"""The character of each tag in public posts."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.numeric.arrays import Floats
from tagwise.core.numeric.matrices import column_counts


class TagStatistics(NamedTuple):
    rarity: Floats
    """Inverse item frequency over the whole site."""
    breadth: Floats
    """The share of users who use the tag."""
    trend: Floats
    """Its share of posts, leaning on the latest tenth."""
    stickiness: Floats
    """Uses for each of its users."""
    agreement: Floats
    """Repeated uses for each of its items."""


def tag_statistics(public: Corpus) -> TagStatistics:
    uses, users, items = (column_counts(matrix) for matrix in (public.tags, public.user_tags, public.item_tags))
    lateness = lateness_of(public)
    columns = (
        np.log(2 + np.count_nonzero(np.diff(public.item_tags.indptr)) / (items + 1)),
        users / max(1, int(np.count_nonzero(np.diff(public.user_tags.indptr)))),
        lateness @ public.tags / max(lateness.sum(), 1),
        uses / np.maximum(users, 1),
        (uses - items) / (items + 1),
    )
    return TagStatistics(*(np.asarray(column, np.float32) for column in columns))


def lateness_of(corpus: Corpus) -> Floats:
    """A weight for each post that fades over a tenth of them. It goes by order, so a wrong date cannot upset it."""
    later = len(corpus) - corpus.time.searchsorted(corpus.time, "right")
    return np.exp(-10 * later / max(len(corpus), 1)).astype(np.float32)
