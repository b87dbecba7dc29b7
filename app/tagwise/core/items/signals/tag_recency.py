"""The second paper's signal: Eq. 11 within the user's community."""

from tagwise.core.blend.signals import Column, Describing
from tagwise.core.items.recency import Community, own_items, score_items
from tagwise.core.items.taste import BY_TAGS, ItemScene
from tagwise.core.library.history import History
from tagwise.core.library.library import PostColumns
from tagwise.core.numeric.arrays import Floats, Ints
from tagwise.core.numeric.compiling import kernel

OWN_ITEMS = 24


@kernel
def _score(
    items: Ints,
    evidence: Floats,
    taste: History,
    posts: PostColumns,
    community: Community,
    alpha: float,
    slot: Ints,
    column: int,
) -> Ints:
    own = own_items(posts, taste.posts[:OWN_ITEMS], taste.first, taste.last, community, slot)
    scores, sources, means = score_items(items, own, community, alpha, slot)
    for at in range(len(items)):
        evidence[at, column], evidence[at, column + 1] = scores[at], means[at]
    return sources


def _describe(scene: ItemScene, items: Ints, evidence: Floats, column: int) -> None:
    community, alpha = scene.model.community(scene.standing), scene.model.alpha
    sources = _score(items, evidence, scene.taste, scene.posts, community, alpha, scene.spare_slots, column)
    scene.sources[: len(items), BY_TAGS] = sources


recency = Describing(
    _describe, [Column("recency_score", 3, 0.2, "recency"), Column("item_similarity", 10, 0, "recency")]
)
