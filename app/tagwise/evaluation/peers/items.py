"""Ordinary ways to recommend items, and the second paper's three, learned from the public training posts."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.model.stored import Groups
from tagwise.core.numeric.arrays import Array, Flags, Ints
from tagwise.core.numeric.matrices import unit_rows
from tagwise.evaluation.peers.collaborative import Scorer, scorers
from tagwise.evaluation.peers.ranking import best, joined

ItemBaseline = Callable[[int, int], Array]
"""(user, n) to item ids. An unknown user is -1."""

NEIGHBOURS = 50
MAX_MODELLED = 4000
"""EASE costs the cube of the number of users."""


class ItemBaselines:
    def __init__(self, training: Corpus, hidden: Flags, groups: Groups, seed: int) -> None:
        self._public, self._hidden, self._seed = training.public, hidden, seed
        self._own = training.user_items
        self._savers = unit_rows(self._public.user_items).T.tocsr()
        self._community: Ints = np.full(training.user_limit, -1, np.int32)
        self._community[groups.user] = groups.community
        self._ranking = cache(self._by_popularity)

    def by_name(self) -> dict[str, ItemBaseline]:
        return {
            "most popular": self.most_popular,
            "user-kNN": self.user_knn,
            "community popularity": self.community_popular,
            "random": self.random,
        }

    def modelled(self, asked: Array) -> dict[str, ItemBaseline]:
        """Fit the collaborative models to these users, and to as many others as there is room for."""
        saved = self._public.user_items
        users = np.random.default_rng(self._seed).permutation(np.flatnonzero(np.diff(saved.indptr)))
        saved = saved[users[np.argsort(~np.isin(users, asked), kind="stable")[:MAX_MODELLED]]]
        items = np.unique(saved.indices)
        return {name: partial(self._by, scorer, items) for name, scorer in scorers(saved[:, items], self._seed)}

    def _by(self, scorer: Scorer, items: Array, user: int, n: int) -> Array:
        own = self._items_of(user)
        places = np.searchsorted(items, own).clip(max=len(items) - 1)
        scores = np.where(self._hidden[items], 0, scorer(places[items[places] == own]))
        return joined(n, self._first_new(user, best(items, scores, n + len(own)), n), self.most_popular(user, n))

    def most_popular(self, user: int, n: int) -> Array:
        return self._first_new(user, self._ranking(-1), n)

    def community_popular(self, user: int, n: int) -> Array:
        """The paper's "traditional CF": what most members of the user's community saved."""
        return self._first_new(user, self._of_community(user), n)

    def random(self, user: int, n: int) -> Array:
        """Any of the items that members of the user's community saved."""
        items = self._of_community(user)
        size = min(len(items), n + len(self._items_of(user)))
        return self._first_new(user, np.random.default_rng((self._seed, user + 1)).choice(items, size, False), n)

    def user_knn(self, user: int, n: int) -> Array:
        """What the 50 users with the most similar items saved, weighted by cosine, then the most popular."""
        if user < 0:
            return self.most_popular(user, n)
        cosine = self._own[user] @ self._savers
        nearest = best(np.arange(cosine.nnz), np.where(cosine.indices == user, 0, cosine.data), NEIGHBOURS)
        votes = cosine.data[nearest] @ self._public.user_items[cosine.indices[nearest]]
        votes[self._items_of(user)] = 0
        items = np.flatnonzero(votes)
        items = items[~self._hidden[items]]
        return joined(n, best(items, votes[items], n), self.most_popular(user, n))

    def _of_community(self, user: int) -> Array:
        return self._ranking(int(self._community[user]) if user >= 0 else -1)

    def _by_popularity(self, community: int) -> Array:
        """The items of a community, or everyone's for -1."""
        saved = self._public.item[(self._community[self._public.user] == community) | (community < 0)]
        items, savers = np.unique(saved[~self._hidden[saved]], return_counts=True)
        return best(items, savers, len(items))

    def _items_of(self, user: int) -> Array:
        return np.asarray(self._own.indices[self._own.indptr[user] : self._own.indptr[user + 1] if user >= 0 else 0])

    def _first_new(self, user: int, ranking: Array, n: int) -> Array:
        own = self._items_of(user)
        head = ranking[: n + len(own)]
        return head[~np.isin(head, own)][:n]
