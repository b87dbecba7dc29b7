"""Each user's live counts of tags or spellings, with the public part told from the private."""

from typing import Any, NamedTuple

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.pool import Ragged
from tagwise.core.library.tally import count, count_in, count_of, matrix_of, tally_of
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


class Uses(NamedTuple):
    """CSR matrices of users by keys: on how many of their posts each stands, and on how many public ones."""

    all: Any
    public: Any

    @classmethod
    def of(cls, corpus: Corpus) -> "Uses":
        return cls(corpus.user_tags, corpus.public.user_tags)


class UserCounts:
    """On how many of each user's posts each key stands: on all of them, and on the private ones."""

    def __init__(self, uses: Uses) -> None:
        self.all, self.private = tally_of(uses.all), tally_of(uses.all - uses.public)

    def replacing(self, before: Uses, after: Uses) -> Uses:
        """The counts as they would be if some posts had other keys."""
        every, private = (matrix_of(tally, after.all.shape) for tally in (self.all, self.private))
        return Uses(every + (after.all - before.all), every + (after.public - before.public - private))

    def count(self, user: int, keys: Ints, private: bool, step: int) -> None:
        if len(keys):
            count(self.all, user, keys, step)
            if private:
                count(self.private, user, keys, step)

    def public_counts(self, user: int, keys: Ints) -> Ints:
        return _public_by_key(self.all[user], self.private[user], keys)

    def public_counts_of(self, users: Ints, key: int) -> Ints:
        return _public_by_row(self.all.rows, self.private.rows, users, key)
