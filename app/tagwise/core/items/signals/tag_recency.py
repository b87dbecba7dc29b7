"""The second paper's signal: Eq. 11 within the user's community."""

import numpy as np

from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.recency import own_items, score_items
from tagwise.core.library.history import History
from tagwise.core.library.library import PostColumns
from tagwise.core.model.community import Community
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import fixed_kernel, kernel

OWN_ITEMS = 16


@kernel
def source_ranks(history: History, item_of: Ints, posts: Ints) -> Ints:
    """Positions among the history's posts as ranks of its items, from 1. -1 becomes 0."""
    ranks = np.zeros(len(posts), np.int32)
    for at, post in enumerate(posts):
        if post >= 0:
            rank = post
            while history.items[rank] != item_of[history.posts[post]]:
                rank += 1
            ranks[at] = rank + 1
    return ranks


@fixed_kernel
def _score(
    items: Ints, records: Array, history: History, posts: PostColumns, community: Community, alpha: float, slot: Ints
) -> None:
    own = own_items(posts, history, OWN_ITEMS, community, slot)
    scores, sources, means = score_items(items, own, community, alpha, slot)
    for at, rank in enumerate(source_ranks(history, posts.item, sources)):
        records[at].recency_score, records[at].item_similarity, records[at].recency_source = scores[at], means[at], rank


def _describe(context: ItemContext, items: Ints, records: Array) -> None:
    community, alpha = context.model.community(context.standing), context.model.alpha
    _score(items, records, context.history, context.posts, community, alpha, context.tag_slots)


def _name_source(context: ItemContext, _: Ints, records: Array) -> list[str | None]:
    return context.naming_own_items("Tagged like “{}”, one of your recent items", records["recency_source"])


LIKE_RECENT = Explanation("recency", "Tagged like items that interest you", _name_source)
SIGNAL = Signal(
    [
        Column("recency_score", 3, 0.08, LIKE_RECENT),
        Column("item_similarity", 10, 0, LIKE_RECENT),
        Column("recency_source"),
    ],
    describe=_describe,
)
