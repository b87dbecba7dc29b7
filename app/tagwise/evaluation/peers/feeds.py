"""The feeds that sites build without learning. Each reads the live public posts, so it knows what the engine knows."""

from collections.abc import Callable

import numpy as np

from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Array, Doubles
from tagwise.evaluation.peers.ranking import best, joined, summed

NEWEST_ITEMS = 200
TREND_POSTS, TREND_HALF_LIFE = 5000, 500
SESSION_ITEMS, SAVERS_AN_ITEM, NEIGHBOURS, ITEMS_A_NEIGHBOUR = 30, 100, 50, 300


class FeedBaselines:
    def __init__(self, library: Library) -> None:
        self._library = library
        public = library.corpus().public
        self._saved: list[int] = public.item[-TREND_POSTS:].tolist()
        self._born = dict.fromkeys(public.item.tolist())

    def by_name(self) -> dict[str, Callable[[int, int], Array]]:
        return {
            "newest": self.newest,
            "newest on topic": self.newest_on_topic,
            "trending": self.trending,
            "session kNN": self.session_knn,
        }

    def note(self, post: int) -> None:
        """A post has been written to the library."""
        posts = self._library.posts
        if not posts.private[post]:
            self._saved.append(posts.item.item(post))
            self._born.setdefault(self._saved[-1])

    def newest(self, user: int, n: int) -> Array:
        return self._unseen(user, self._newest(), n)

    def newest_on_topic(self, user: int, n: int) -> Array:
        """(1/4 + the share of the user's posts that have each of the item's tags) / (its place among the newest + 2)"""
        library, items = self._library, self._newest()
        own = library.user_posts[user]
        lengths, tags = library.posts.tags.take(own)
        # A post with no tags, such as an answer on a forum, stands for those of its item.
        borrowed = library.item_tags.take(library.posts.item[own[lengths == 0]])[1] >> 32
        uses = np.bincount(np.concatenate((tags, borrowed)), minlength=len(library.lexicon.skeleton))
        counts, entries = library.item_tags.take(items)
        match = np.bincount(np.repeat(np.arange(len(items)), counts), uses[entries >> 32], len(items)) / (len(own) + 3)
        return self._unseen(user, best(items, (0.25 + match) / (np.arange(len(items)) + 2), len(items)), n)

    def trending(self, user: int, n: int) -> Array:
        """The most saved of late: a post counts half once 500 more have followed it."""
        items = np.array(self._saved[: -TREND_POSTS - 1 : -1], np.int32)
        return self._best(user, items, 0.5 ** (np.arange(len(items)) / TREND_HALF_LIFE), n)

    def session_knn(self, user: int, n: int) -> Array:
        """After V-SKNN (Ludewig and Jannach, 2018): what the users who share this one's latest items have saved."""
        library, posts = self._library, self._library.posts
        recent = posts.item[library.user_posts[user][: -SESSION_ITEMS - 1 : -1]].tolist()
        savers = [posts.user[library.item_posts[item][-SAVERS_AN_ITEM:]] for item in recent]
        others, shared = summed(*_weighted(savers, 1 / np.sqrt(np.arange(len(recent)) + 1)))
        likeness = np.where(others == user, 0, shared / np.sqrt(library.shared_posts[others]))
        nearest = best(np.arange(len(others)), likeness, NEIGHBOURS)
        timelines = [library.user_posts[other] for other in others[nearest].tolist()]
        theirs = [posts.item[own[~posts.private[own]][-ITEMS_A_NEIGHBOUR:]] for own in timelines]
        found = self._best(user, *_weighted(theirs, likeness[nearest]), n)
        return found if len(found) == n else joined(n, found, self.trending(user, n))

    def _newest(self) -> Array:
        return np.fromiter(reversed(self._born), np.int32, min(len(self._born), NEWEST_ITEMS))

    def _best(self, user: int, items: Array, weights: Doubles, n: int) -> Array:
        return self._unseen(user, best(*summed(items, weights), n + len(self._library.user_posts[user])), n)

    def _unseen(self, user: int, items: Array, n: int) -> Array:
        library = self._library
        return items[~np.isin(items, library.posts.item[library.user_posts[user]]) & ~library.catalogue.hidden[items]][
            :n
        ]


def _weighted(groups: list[Array], weights: Doubles) -> tuple[Array, Doubles]:
    return np.concatenate([np.zeros(0, np.int32), *groups]), np.repeat(weights, [len(group) for group in groups])
