"""Which posts are held out of the counts, so that the blend learns from what it could really have known."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.corpus import Corpus, later_posts
from tagwise.core.numeric.arrays import Flags, Ints

MAX_USERS = 4000
_LATEST_SHARE = 0.4
_FEW_POSTS, _SHARE_OF_FEW = 5000, 0.5
_MAX_HELD, _MAX_QUIZZED = 60_000, 16_000
_FOLDS, _FOLDS_BELOW = 3, 300_000


class Holdout(NamedTuple):
    """Some users' latest posts, in time order."""

    posts: Ints
    quizzed: Flags
    """The posts whose tags are predicted: about equally many for each user, or heavy users would decide all."""


def _fair_share(wanted: Ints, total: int) -> Ints:
    """Cut the largest wishes to one level, the highest at which they fit in the total."""
    low, high = 1, int(wanted.max(initial=1))
    while low < high:
        level = (low + high + 1) // 2
        low, high = (level, high) if np.minimum(wanted, level).sum() <= total else (low, level - 1)
    return np.minimum(wanted, low)


def holdouts(corpus: Corpus, seed: int) -> list[Holdout]:
    """On a small site users take turns, so that most posts stay in the counts while all users are asked."""
    random = np.random.default_rng(seed)
    posts_of = np.bincount(corpus.user, minlength=corpus.user_limit)
    # Someone with one post stands for a newcomer; asking them all would drown those with a history.
    users = np.flatnonzero((posts_of > 1) | ((posts_of == 1) & (random.random(len(posts_of)) < 0.4)))
    users = random.permutation(users)[:MAX_USERS]
    share = _SHARE_OF_FEW if len(corpus) < _FEW_POSTS else _LATEST_SHARE
    held, quizzed = np.zeros((2, corpus.user_limit), np.int32)
    held[users] = _fair_share(np.maximum(1, (posts_of[users] * share).astype(np.int32)), _MAX_HELD)
    quizzed[users] = _fair_share(held[users], _MAX_QUIZZED)
    later = later_posts(corpus.user)
    folds = _FOLDS if len(corpus) < _FOLDS_BELOW else 1
    found = []
    for fold in range(min(folds, len(users))):
        rows = np.flatnonzero(np.isin(corpus.user, users[fold::folds]) & (later < held[corpus.user]))
        user = corpus.user[rows]
        # Spread evenly over each user's held-out posts, the last one included.
        found.append(Holdout(corpus.post[rows], later[rows] * quizzed[user] % held[user] < quizzed[user]))
    return found
