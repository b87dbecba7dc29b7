"""Which posts are hidden from training, and which of them are asked about."""

from dataclasses import dataclass

import numpy as np

from tagwise.core.library.corpus import Corpus, later_posts
from tagwise.core.numeric.arrays import Flags, Longs
from tagwise.core.training.centroids import sample_of

LATEST_POST, PER_USER, GLOBAL = "latest post", "per-user", "global time"
MAX_USERS = 2000
MAX_TAG_CASES = 3000


@dataclass(frozen=True)
class Split:
    name: str
    held: Corpus
    tag_cases: Longs
    """The rows of `held` whose tags are predicted, rising."""
    item_users: Longs
    """The users whose held-out items are predicted."""
    notes: list[str]


def latest_post_split(corpus: Corpus, seed: int) -> Split:
    """Hold out the latest post of each user who has two or more."""
    return _by_user(LATEST_POST, corpus, 0, seed)


def per_user_split(corpus: Corpus, seed: int) -> Split:
    """Hold out the latest fifth of the posts of each user who has two or more."""
    return _by_user(PER_USER, corpus, 0.2, seed)


def _by_user(name: str, corpus: Corpus, share: float, seed: int) -> Split:
    posts = np.bincount(corpus.user)
    eligible = np.flatnonzero(posts > 1)
    users = sample_of(eligible, MAX_USERS, seed)
    # Published sets list the posts of one moment by item, so their order would hold out the rarest items.
    order = corpus.order_with_random_ties(np.random.default_rng(seed))
    later = np.empty(len(corpus), np.int64)
    later[order] = later_posts(corpus.user[order])
    held = corpus.where(np.isin(corpus.user, users) & (later < (posts * share).astype(int).clip(1)[corpus.user]))
    notes = _sampled(f"The {name} split takes", users, eligible, "users")
    return Split(name, held, np.flatnonzero(_tagged(held)), users, notes)


def global_split(corpus: Corpus, seed: int) -> Split:
    """Hold out the latest tenth of all posts, so that nothing is learned from the future."""
    later = np.arange(len(corpus)) >= len(corpus) * 9 // 10
    held = corpus.where(later)
    tagged = np.flatnonzero(_tagged(held))
    return Split(GLOBAL, held, tagged[:MAX_TAG_CASES], np.unique(held.user).astype(np.int64), [])


def order_notes(corpus: Corpus) -> list[str]:
    """Say where "latest" rests on the order of a file rather than on time."""
    dated, notes = np.isfinite(corpus.time), []
    if undated := np.count_nonzero(~dated):
        notes.append(f"{undated:,} posts have no date. They count as the oldest.")
    order = np.argsort(corpus.user[dated], kind="stable")
    tied = np.count_nonzero((np.diff(corpus.user[dated][order]) == 0) & (np.diff(corpus.time[dated][order]) == 0))
    if tied > len(corpus) // 10:
        notes.append(f"{tied:,} posts have the same time as their user's previous one.")
    if notes:
        notes.append("Such posts are held out at random from each user, and otherwise keep their stored order.")
    return notes


def _tagged(corpus: Corpus) -> Flags:
    tagged: Flags = np.diff(corpus.tags.indptr) > 0
    return tagged


def _sampled(opening: str, sample: Longs, whole: Longs, unit: str) -> list[str]:
    if len(sample) == len(whole):
        return []
    return [f"{opening} a random sample of {len(sample):,} of the {len(whole):,} {unit}."]
