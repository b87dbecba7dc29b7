"""Learned links between items, tags and users, each cut to its strongest few."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.corpus import Corpus
from tagwise.core.numeric.arrays import Floats, Longs
from tagwise.core.numeric.matrices import column_counts, scaled, top_of, top_product, unit_rows
from tagwise.core.numeric.selection import best_by_code
from tagwise.core.numeric.shards import Runner

PROFILE_TAGS = 10
LINKS = 24
NEIGHBOURS = 16
MAX_LINKED_ITEMS = 50_000
_ITEMS_A_TAG = 32
_WINDOW = 8
_POSTS_A_USER = 200
_MAX_POSTS = 1_000_000


def item_profiles(item_tags: Any, rarity: Floats, tag_codes: Longs) -> Any:
    """Items by tags: a unit vector of each item's most telling tags."""
    counts = scaled(item_tags)
    counts.data = np.sqrt(counts.data)
    return unit_rows(top_of(scaled(counts, columns=rarity), PROFILE_TAGS, tag_codes))


def items_by_tag(profiles: Any, heard: Any, savers: Floats, item_codes: Longs) -> Any:
    """Tags by items: the items that best stand for each tag, by those of their taggings that are `heard`."""
    vouched = profiles.multiply(heard.sign()).tocsr()
    return top_of(scaled(vouched, np.log1p(np.maximum(savers, 1))).T, _ITEMS_A_TAG, item_codes)


def similar_users(vectors: Any, public_vectors: Any, user_codes: Longs, tag_codes: Longs, run: Runner) -> Any:
    """Eq. 4, the cosine of TF-IUF vectors, over each user's heaviest tags and each tag's keenest users.

    A user's private tags choose their own neighbours, and never make them anyone else's.
    """
    keenest, heaviest = top_of(unit_rows(public_vectors).T, 128, user_codes), top_of(unit_rows(vectors), 32, tag_codes)
    nearest = top_product(heaviest, keenest, NEIGHBOURS, run, diagonal=False, codes=user_codes)
    nearest.eliminate_zeros()
    nearest.sort_indices()
    return nearest


def _linked(savers: Floats, codes: Longs) -> Floats:
    """One for each item that gets links. Rarer ones are reached through their savers at request time."""
    chosen, shared = np.zeros(len(savers), np.float32), np.flatnonzero(savers > 1).astype(np.int32)
    chosen[shared[best_by_code(savers[shared], shared, codes, MAX_LINKED_ITEMS)]] = 1
    return chosen


def saved_together(public: Corpus, item_codes: Longs, user_codes: Longs, run: Runner) -> Any:
    """RP3beta: a walk from an item through its savers to their items, damped by the target's popularity."""
    saved, savers = public.user_items, np.maximum(column_counts(public.user_items), 1)
    steps = scaled(saved, 1 / np.maximum(np.diff(saved.indptr), 1) ** 0.7, savers**-0.35)
    # A heavy user links each item to only their latest ones, which keeps the work linear.
    order = sp.csr_matrix((1 + np.arange(len(public), dtype=np.float32), (public.user, public.item)), saved.shape)
    steps = steps.multiply(top_of(order, _POSTS_A_USER).sign())
    starts = scaled(saved.T.tocsr(), _linked(savers, item_codes) * savers**-0.7)
    starts.eliminate_zeros()
    return top_product(top_of(starts, 400, user_codes), steps, LINKS, run, diagonal=False, codes=item_codes)


def saved_in_sequence(public: Corpus, item_codes: Longs) -> Any:
    """Items that people saved within a few posts of each other, the closer in time the stronger."""
    latest = slice(-_MAX_POSTS, None)
    order = np.argsort(public.user[latest], kind="stable")
    user, item, time = (column[latest][order] for column in (public.user, public.item, np.nan_to_num(public.time)))
    savers = np.maximum(column_counts(public.user_items), 1)
    links = sp.csr_matrix((public.item_limit, public.item_limit), dtype=np.float32)
    for gap in range(1, _WINDOW + 1):
        pairs = np.flatnonzero(user[gap:] == user[:-gap])
        hours = np.minimum(time[pairs + gap] / 3600 - time[pairs] / 3600, 1e6)
        weights = (gap**-0.5 * (1 + hours) ** -0.2).astype(np.float32)
        links += sp.csr_matrix((weights, (item[pairs], item[pairs + gap])), shape=links.shape)
    links = scaled(links + 0.6 * links.T, _linked(savers, item_codes) * savers**-0.5, savers**-0.3)
    links.eliminate_zeros()
    return top_of(links, LINKS, item_codes)
