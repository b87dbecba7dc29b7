"""Learns the character of each tag from public posts."""

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.lateness import lateness_of
from tagwise.core.model.tag_statistics import TagStatistics
from tagwise.core.numeric.matrices import column_counts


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
