"""Published ways to suggest tags, for the blend to be measured against.

They know what the engine knows: the live posts that the user may see, and what could be learned at training time.
A short list is filled up with the most popular tags.
"""

from collections.abc import Callable

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Array, Doubles
from tagwise.core.numeric.matrices import unit_rows
from tagwise.evaluation.peers.ranking import best, joined, summed

TagBaseline = Callable[[int, int, float, int], Array]
"""(user, item, time, n) to tag ids. An unknown user or item is -1."""

DECAY = 0.5
NEIGHBOURS = 20
_Weights = tuple[Array, Doubles]


class TagBaselines:
    def __init__(self, library: Library, training: Corpus) -> None:
        self._library = library
        public = training.public
        self._together = (public.tags.T @ public.tags).tocsr()
        self._uses = self._together.diagonal()
        self._profiles, self._public_profiles = unit_rows(training.user_tags), unit_rows(public.user_tags)
        dated = training.time[np.isfinite(training.time)]
        self._earliest = float(dated[0]) if len(dated) else 0.0

    def by_name(self) -> dict[str, TagBaseline]:
        return {
            "BLL_AC+MP_r": self.bll_ac_mp,
            "most popular": self.most_popular,
            "user-kNN": self.user_knn,
            "MP_u,r": self.popular_mix,
        }

    def most_popular(self, user: int, item: int, at: float, n: int) -> Array:
        """The tags of the most public posts, whoever asks."""
        return self._popular(n)

    def popular_mix(self, user: int, item: int, at: float, n: int) -> Array:
        """MP_u,r: share of the user's taggings + share of the item's"""
        return self._ranked(n, self._shares(self._library.user_posts[user]), self._on_item(item))

    def bll_ac_mp(self, user: int, item: int, at: float, n: int) -> Array:
        """Kowald and Lex (2015): the user's tags by activation, half and half with the item's most used tags.

        activation(t) = share of Σ age^-0.5 over the user's uses of t + Σ share(c) Jaccard(c, t) over the item's tags c
        """
        posts = self._library.user_posts[user]
        ages = max(at, self._earliest) - np.maximum(self._library.posts.time[posts], self._earliest)
        own, activation = self._shares(posts, (ages.clip(0) + 1) ** -DECAY)
        cues, attention = self._on_item(item)
        if len(own) and len(cues):
            both = self._together[cues][:, own].tocoo()
            jaccard = both.data / (self._uses[cues][both.row] + self._uses[own][both.col] - both.data)
            activation = activation + np.bincount(both.col, attention[both.row] * jaccard, len(own))
            activation /= activation.sum()
        return self._ranked(n, (own, activation), (cues, attention))

    def user_knn(self, user: int, item: int, at: float, n: int) -> Array:
        """The tags that the 20 most similar users of the item gave it, weighted by the cosine of tag counts."""
        posts = self._library.item_posts[item]
        if user < 0 or not len(posts):
            return self._ranked(n, self._shares(posts))
        cosine = self._public_profiles[self._library.posts.user[posts]] @ self._profiles[user].toarray().ravel()
        nearest = best(np.arange(len(posts)), cosine, NEIGHBOURS)
        return joined(
            n, self._top(n, self._shares(posts[nearest], cosine[nearest])), self._ranked(n, self._shares(posts))
        )

    def next_tags(self, user: int, cue: int, n: int) -> Array:
        """Rules from one tag with no thresholds: the user's own, then everyone's, then the user's commonest tags."""
        posts = self._library.user_posts[user]
        lengths, tags = self._library.posts.tags.take(posts)
        own, everyone = np.repeat(posts, lengths)[tags == cue], self._together[cue]
        sources = self._shares(own), (everyone.indices, everyone.data), self._shares(posts)
        return joined(n + 1, np.array([cue]), *(self._top(n + 1, source) for source in sources))[1:]

    def _on_item(self, item: int) -> _Weights:
        return self._shares(self._library.item_posts[item])

    def _shares(self, posts: Array, weights: Array | None = None) -> _Weights:
        lengths, tags = self._library.posts.tags.take(posts)
        distinct, sums = summed(tags, np.ones(len(tags)) if weights is None else np.repeat(weights, lengths))
        return distinct, sums / sums.sum() if len(sums) else sums

    def _top(self, n: int, *parts: _Weights) -> Array:
        tags, scores = summed(*map(np.concatenate, zip(*parts, strict=True)))
        by_use = np.argsort(-self._library.vocabulary.public[tags], kind="stable")
        return best(tags[by_use], scores[by_use], n)

    def _ranked(self, n: int, *parts: _Weights) -> Array:
        return joined(n, self._top(n, *parts), self._popular(n))

    def _popular(self, n: int) -> Array:
        tags = self._library.vocabulary.popular()
        return best(tags, self._library.vocabulary.public[tags], n)
