"""The core's front door: questions by name in, answers by name out."""

import numpy as np

from tagwise.core.blend.network import Blend
from tagwise.core.insight.warming import warm_up_insight
from tagwise.core.items.answers import recommend
from tagwise.core.items.queries import ItemAnswer, ItemFilter, ItemQuery, SimilarQuery
from tagwise.core.items.similar import similar_items
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.granularity import GRANULARITIES, Granularity
from tagwise.core.model.rulebook import strongest_rule
from tagwise.core.model.served import ServedModel
from tagwise.core.ranker import Ranker
from tagwise.core.tags.answers import suggest_tags
from tagwise.core.tags.queries import TagAnswer, TagQuery
from tagwise.core.tags.signals import LAYOUT as TAG_LAYOUT


class Engine(Ranker):
    def suggest_tags(self, query: TagQuery) -> TagAnswer:
        return suggest_tags(self, query)

    def recommend(self, query: ItemQuery) -> ItemAnswer:
        return recommend(self, query)

    def similar_items(self, query: SimilarQuery) -> ItemAnswer:
        return similar_items(self, query)

    def users_by_granularity(self) -> dict[Granularity, int]:
        counts = self.library.tag_counts[np.flatnonzero(self.library.user_posts.lengths())]
        levels = np.where(counts >= self.model.individual_from, 2, counts >= self.model.stereotype_from)
        return dict(zip(GRANULARITIES, np.bincount(levels, minlength=3).tolist(), strict=True))

    def warm_up(self) -> None:
        """Run every compiled loop once on a scratch library, so that no request waits for the compiler."""
        library = library_of(
            [LiteralPost(user, f"a/{item}", ["x", "y"], 1.0, title="x") for user, item in ("ab", "cb", "cd")]
        )
        library.put_spelling(2, 2, "z")
        library.put_post(3, 0, 1, 2.0, False, [2], "z", None)
        library.remove_post(3)
        scratch = Engine(library, ServedModel(tag_blend=Blend.blank(TAG_LAYOUT.width)))
        scratch.suggest_tags(TagQuery("a", 2.0, "a/b", "x", tags=["x"], prefix="y"))
        scratch.suggest_tags(TagQuery("a", 2.0, tags=["x"], strategy="rules"))
        strongest_rule(scratch.model.rulebooks[0], 0, library.posts.tags[0], 0)
        scratch.recommend(ItemQuery("a", 2.0, diversity=0.5, only=ItemFilter(["x"])))
        scratch.recommend(ItemQuery("a", 2.0, strategy="recency"))
        for own_only in False, True:
            scratch.similar_items(SimilarQuery("a/b", "c", own_only))
        warm_up_insight()
