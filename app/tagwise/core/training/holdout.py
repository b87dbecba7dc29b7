"""Which posts are held out of the counts, so that the blend learns from what it could really have known."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.corpus import UNDATED, Corpus, later_posts
from tagwise.core.numeric.arrays import Doubles, Flags, Ints
from tagwise.core.training.ties import are_sorted

MAX_USERS = 4000
_LATEST_SHARE = 0.4
_FEW_POSTS, _SHARE_OF_FEW = 5000, 0.5
_MAX_HELD, _MAX_QUIZZED = 60_000, 16_000
_FOLDS, _SPARED_ONE_IN = 3, 4
"""Users take no turns on a site that can spare all their held-out posts at once."""
_STREAM_SHARE, _MAX_STREAMED, _STREAM_QUIZZED = 0.1, 5000, 2000


class Holdout(NamedTuple):
    """Some users' latest posts, and perhaps the latest of the whole site, in time order."""

    posts: Ints
    quizzed: Flags
    """The posts whose tags are predicted: about equally many for each user, or heavy users would decide all,
    and a sample of the stream."""
    streamed: Flags
    """The site's latest public posts, every one of which is held out."""


def _fair_share(wanted: Ints, total: int) -> Ints:
    """Cut the largest wishes to one level, the highest at which they fit in the total."""
    low, high = 1, int(wanted.max(initial=1))
    while low < high:
        level = (low + high + 1) // 2
        low, high = (level, high) if np.minimum(wanted, level).sum() <= total else (low, level - 1)
    return np.minimum(wanted, low)


def _stream(time: Doubles, private: Flags) -> Flags:
    """The latest public posts. A site whose posts all have one date has no stream."""
    dated, streamed = np.flatnonzero(~private & (time > UNDATED)), np.zeros(len(time), np.bool_)
    if len(dated) and time[dated[0]] < time[dated[-1]]:
        streamed[dated[len(dated) - min(int(len(dated) * _STREAM_SHARE), _MAX_STREAMED) :]] = True
    return streamed


def holdouts(corpus: Corpus, seed: int) -> list[Holdout]:
    """On a small site users take turns, so that most posts stay in the counts while all users are asked."""
    random = np.random.default_rng(seed)
    if are_sorted(corpus):  # Or the blend would learn to offer whatever comes next in the file.
        corpus = corpus.where(corpus.order_with_random_ties(random))
    posts_of = np.bincount(corpus.user, minlength=corpus.user_limit)
    # Someone with one post stands for a newcomer; asking them all would drown those with a history.
    users = np.flatnonzero((posts_of > 1) | ((posts_of == 1) & (random.random(len(posts_of)) < 0.4)))
    users = random.permutation(users)[:MAX_USERS]
    share = _SHARE_OF_FEW if len(corpus) < _FEW_POSTS else _LATEST_SHARE
    held, quizzed = np.zeros((2, corpus.user_limit), np.int32)
    held[users] = _fair_share(np.maximum(1, (posts_of[users] * share).astype(np.int32)), _MAX_HELD)
    quizzed[users] = _fair_share(held[users], _MAX_QUIZZED)
    author, later, stream = corpus.user, later_posts(corpus.user), _stream(corpus.time, corpus.private)
    folds = 1 if len(corpus) >= _MAX_HELD * _SPARED_ONE_IN else _FOLDS
    found = []
    for fold in range(min(folds, len(users))):
        in_turn, streamed = np.isin(author, users[fold::folds]) & (later < held[author]), stream & (fold == 0)
        rows = np.flatnonzero(in_turn | streamed)
        user = author[rows]
        # Spread evenly over each user's held-out posts, the last one included.
        spread = later[rows] * quizzed[user] % np.maximum(held[user], 1) < quizzed[user]
        sampled = streamed[rows] & (random.random(len(rows)) * streamed.sum() < _STREAM_QUIZZED)
        found.append(Holdout(corpus.post[rows], spread & in_turn[rows] | sampled, streamed[rows]))
    return found
