"""Posts as immutable columns: what training and evaluation read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.tally import packed, unpacked
from tagwise.core.numeric.arrays import Array, Doubles, Flags, Ints, Longs, offsets

UNDATED = -np.inf


@dataclass(frozen=True)
class Corpus:
    """One row a post, in order of (time, post id). Users, items and tags are surrogate ids used as positions."""

    post: Ints
    user: Ints
    item: Ints
    time: Doubles
    private: Flags
    tags: Any
    """A CSR matrix of float32 ones, posts by tags, with sorted indices."""
    user_limit: int
    item_limit: int

    def __len__(self) -> int:
        return len(self.post)

    @property
    def tag_limit(self) -> int:
        return int(self.tags.shape[1])

    def where(self, keep: Flags | Longs) -> "Corpus":
        columns = (self.post[keep], self.user[keep], self.item[keep], self.time[keep], self.private[keep])
        return Corpus(*columns, self.tags[keep], self.user_limit, self.item_limit)

    def order_with_random_ties(self, random: np.random.Generator) -> Longs:
        return np.lexsort((random.random(len(self)), self.time))

    @property
    def public(self) -> "Corpus":
        """The only posts from which anything shared between users may be learned."""
        public = self._without_private
        return self if public is None else public

    @cached_property
    def _without_private(self) -> "Corpus | None":
        # Caching `self` would make a cycle that keeps these large columns until the next collection.
        return self.where(~self.private) if self.private.any() else None

    @property
    def tagged(self) -> "Corpus":
        """The only posts that say anything about tags."""
        tagged = self._without_untagged
        return self if tagged is None else tagged

    @cached_property
    def _without_untagged(self) -> "Corpus | None":
        has_tags = np.diff(self.tags.indptr) > 0
        return None if has_tags.all() else self.where(has_tags)

    @cached_property
    def user_tags(self) -> Any:
        """Users by tags: the number of posts on which each user wrote each tag."""
        return self.tags_by(self.user, self.user_limit)

    @cached_property
    def item_tags(self) -> Any:
        """Items by tags: the number of users who gave each item each tag."""
        if self.user_items.nnz == len(self):
            return self.tags_by(self.item, self.item_limit)
        pairs, pair = np.unique(packed(self.item, self.user), return_inverse=True)
        return _summed(self.tags_by(pair.astype(np.int32), len(pairs)).sign(), unpacked(pairs)[0], self.item_limit)

    @cached_property
    def user_items(self) -> Any:
        """Users by items, with a one however many variants of the item the user holds."""
        ones = np.ones(len(self), np.float32)
        saved = sp.csr_matrix((ones, (self.user, self.item)), shape=(self.user_limit, self.item_limit))
        saved.data[:] = 1
        return saved

    def tags_by(self, group: Ints, limit: int) -> Any:
        """Sum the posts' tag rows by a group number for each post."""
        return _summed(self.tags, group, limit)


def _summed(rows: Any, group: Array, limit: int) -> Any:
    size = len(group)
    counts = sp.csr_matrix((np.ones(size, np.float32), (group, np.arange(size))), shape=(limit, size)) @ rows
    counts.sort_indices()
    return counts


def later_posts(user: Ints) -> Longs:
    """For each post, how many of the same user's posts follow it."""
    order = np.argsort(user, kind="stable")
    later = np.empty(len(user), np.int64)
    later[order] = offsets(np.bincount(user))[user[order] + 1] - 1 - np.arange(len(user))
    return later
