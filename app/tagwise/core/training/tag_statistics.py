"""Learns the character of each tag from public posts."""

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.lateness import lateness_of
from tagwise.core.model.tag_statistics import TagStatistics
from tagwise.core.numeric.matrices import column_counts


def tag_statistics(public: Corpus, heard: Corpus) -> TagStatistics:
    """A tag that one account puts on everything is not rare, and sets no trend."""
    uses, users, items = (column_counts(matrix) for matrix in (public.tags, public.user_tags, public.item_tags))
    lateness = lateness_of(heard)
    columns = (
        np.log(2 + np.count_nonzero(np.diff(public.item_tags.indptr)) / (items + 1)),
        users / max(1, int(np.count_nonzero(np.diff(public.user_tags.indptr)))),
        lateness @ heard.tags / max(lateness.sum(), 1),
        column_counts(heard.tags) / np.maximum(users, 1),
        (uses - items) / (items + 1),
    )
    return TagStatistics(*(np.asarray(column, np.float32) for column in columns))
