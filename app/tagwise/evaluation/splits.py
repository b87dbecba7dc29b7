"""Which posts are hidden from training, and which of them are asked about."""

from dataclasses import dataclass

import numpy as np

from tagwise.core.library.corpus import Corpus, later_posts
from tagwise.core.numeric.arrays import Flags, Longs
from tagwise.core.training.centroids import sample_of

PER_USER, GLOBAL = "per-user", "global time"
MAX_USERS = 2000
MAX_TAG_CASES = 3000
MAX_REPLAYED = 50_000


@dataclass(frozen=True)
class Split:
    name: str
    held: Corpus
    tag_cases: Longs
    """The rows of `held` whose tags are predicted, rising."""
    item_users: Longs
    """The users whose held-out items are predicted."""
    notes: list[str]


def per_user_split(corpus: Corpus, seed: int) -> Split:
    """Hold out the latest fifth of the posts of each user who has two or more."""
    posts = np.bincount(corpus.user)
    eligible = np.flatnonzero(posts > 1)
    users = sample_of(eligible, MAX_USERS, seed)
    held = corpus.where(np.isin(corpus.user, users) & (later_posts(corpus.user) < (posts // 5).clip(1)[corpus.user]))
    # As many from each user, or a few heavy users would decide everything. With many users, that is their last post.
    tagged = np.flatnonzero(_tagged(held))
    cases = tagged[later_posts(held.user[tagged]) < max(1, MAX_USERS // max(1, len(users)))]
    return Split(PER_USER, held, cases, users, _sampled("The per-user split takes", users, eligible, "users"))


def global_split(corpus: Corpus, seed: int) -> Split:
    """Hold out the latest tenth of all posts, so that nothing is learned from the future."""
    later = np.arange(len(corpus)) >= len(corpus) * 9 // 10
    held = corpus.where(later)
    tagged, eligible = np.flatnonzero(_tagged(held)), np.unique(held.user).astype(np.int64)
    cases = sample_of(tagged[tagged < MAX_REPLAYED], MAX_TAG_CASES, seed)
    users = sample_of(eligible, MAX_USERS, seed)
    notes = _sampled("The global time split predicts tags for", cases, tagged, "held-out posts")
    if len(held) > MAX_REPLAYED:
        notes.append(f"Those posts are among the first {MAX_REPLAYED:,} after the cut.")
    notes += _sampled("The global time split recommends items to", users, eligible, "users")
    return Split(GLOBAL, held, cases, users, notes)


def order_notes(corpus: Corpus) -> list[str]:
    """Say where "latest" rests on the order of a file rather than on time."""
    dated, notes = np.isfinite(corpus.time), []
    if undated := np.count_nonzero(~dated):
        notes.append(f"{undated:,} posts have no date. They count as the oldest, in the order they were stored in.")
    order = np.argsort(corpus.user[dated], kind="stable")
    tied = np.count_nonzero((np.diff(corpus.user[dated][order]) == 0) & (np.diff(corpus.time[dated][order]) == 0))
    if tied > len(corpus) // 10:
        notes.append(f"{tied:,} posts have the same time as their user's previous one. They keep their stored order.")
    return notes


def _tagged(corpus: Corpus) -> Flags:
    tagged: Flags = np.diff(corpus.tags.indptr) > 0
    return tagged


def _sampled(opening: str, sample: Longs, whole: Longs, unit: str) -> list[str]:
    if len(sample) == len(whole):
        return []
    return [f"{opening} a random sample of {len(sample):,} of the {len(whole):,} {unit}."]
