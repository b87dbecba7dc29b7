"""The second paper's signal: Eq. 11 within the user's community."""

from tagwise.core.arrays import Floats, Ints
from tagwise.core.blend.signals import Column, Describing
from tagwise.core.items.recency import own_items, score_items
from tagwise.core.items.taste import BY_TAGS, ItemScene

OWN_ITEMS = 24


def _describe(scene: ItemScene, items: Ints, evidence: Floats, column: int) -> None:
    taste, community, spare = scene.taste, scene.learned.community(scene.standing), scene.spare_slots
    own = own_items(scene.posts, taste.posts[:OWN_ITEMS], taste.first, taste.last, community, spare)
    scores, sources, means = score_items(items, own, community, scene.learned.alpha, spare)
    evidence[:, column], evidence[:, column + 1] = scores, means
    scene.sources[: len(items), BY_TAGS] = sources


recency = Describing(
    _describe, [Column("recency_score", 3, 0.2, "recency"), Column("item_similarity", 10, 0, "recency")]
)
