"""The spellings on posts that are not the usual one of their tag. Few posts have any, so many share a row."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.pool import Pool
from tagwise.core.library.tally import packed, unpacked
from tagwise.core.numeric.arrays import NO_IDS, Array, Flags, Ints, Longs

_POSTS_A_ROW = 64


class Variants:
    """An entry packs a post above one of its spellings."""

    def __init__(self, pool: Pool | None = None) -> None:
        self._pool = pool or Pool(np.int64)

    @classmethod
    def of(cls, posts: Array, spellings: Ints) -> "Variants":
        """From pairs in order of post."""
        return cls(Pool.of(np.bincount(posts // _POSTS_A_ROW), packed(posts, spellings)))

    def __getitem__(self, post: int) -> Ints:
        if not len(entries := self._pool[post // _POSTS_A_ROW]):
            return NO_IDS
        posts, spellings = unpacked(entries)
        return spellings[posts == post]  # type: ignore[no-any-return]

    def __setitem__(self, post: int, spellings: Ints) -> None:
        entries = self._pool[post // _POSTS_A_ROW]
        if len(entries) or len(spellings):
            others, own = entries[unpacked(entries)[0] != post], packed(np.full(len(spellings), post), spellings)
            self._pool[post // _POSTS_A_ROW] = np.concatenate((others, own))

    def clear(self, post: int) -> None:
        self[post] = NO_IDS

    def replaced(self, posts: Ints, spellings: Ints, is_variant: Flags) -> "Variants":
        """A copy in which these posts have these spellings."""
        entries = self._entries()
        kept = entries[~np.isin(entries >> 32, posts)]
        return Variants.of(*unpacked(np.sort(np.concatenate((kept, packed(posts, spellings)[is_variant])))))

    def _entries(self) -> Longs:
        return self._pool.take(np.flatnonzero(self._pool.lengths()))[1]

    def matrix(self, posts: int, spellings: int) -> Any:
        """Posts by spellings."""
        entries = self._entries()
        return sp.csr_matrix((np.ones(len(entries), np.float32), unpacked(entries)), shape=(posts, spellings))
