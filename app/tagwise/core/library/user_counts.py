"""Each user's live counts of tags or spellings, with the public part told from the private."""

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.pool import Ragged
from tagwise.core.library.tally import count, count_in, count_of, tally_of
from tagwise.core.numeric.arrays import Ints, Longs
from tagwise.core.numeric.compiling import kernel


@kernel
def _public_by_key(entries: Longs, private: Longs, keys: Ints) -> Ints:
    counts = np.empty(len(keys), np.int32)
    for at, key in enumerate(keys):
        counts[at] = count_of(entries, key) - count_of(private, key)
    return counts


@kernel
def _public_by_row(entries: Ragged, private: Ragged, rows: Ints, key: int) -> Ints:
    counts = np.empty(len(rows), np.int32)
    for at, row in enumerate(rows):
        counts[at] = count_in(entries, row, key) - count_in(private, row, key)
    return counts


class UserCounts:
    """On how many of each user's posts each key stands: on all of them, and on the private ones."""

    def __init__(self, corpus: Corpus) -> None:
        self.all, self.private = tally_of(corpus.user_tags), tally_of(corpus.user_tags - corpus.public.user_tags)

    def count(self, user: int, keys: Ints, private: bool, step: int) -> None:
        if len(keys):
            count(self.all, user, keys, step)
            if private:
                count(self.private, user, keys, step)

    def public_counts(self, user: int, keys: Ints) -> Ints:
        return _public_by_key(self.all[user], self.private[user], keys)

    def public_counts_of(self, users: Ints, key: int) -> Ints:
        return _public_by_row(self.all.rows, self.private.rows, users, key)
