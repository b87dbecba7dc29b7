"""The core's front door: questions by name in, answers by name out."""

from functools import cached_property

import numpy as np

from tagwise.core.items.answers import recommend
from tagwise.core.items.audience import audience
from tagwise.core.items.queries import Audience, AudienceQuery, ItemAnswer, ItemQuery, SimilarQuery
from tagwise.core.items.ranking import ItemRanker
from tagwise.core.items.similar import similar_items
from tagwise.core.model.granularity import GRANULARITIES, Granularity
from tagwise.core.model.state import State
from tagwise.core.numeric.arrays import NO_IDS, Floats, Ints
from tagwise.core.tags.answers import suggest_tags
from tagwise.core.tags.context import TagCase
from tagwise.core.tags.queries import TagAnswer, TagQuery
from tagwise.core.tags.ranking import TagRanker


class Engine(State):
    """Its rankers reuse their scratch arrays, so it serves one thread at a time."""

    @cached_property
    def tags(self) -> TagRanker:
        return TagRanker(self.library, self.model)

    @cached_property
    def items(self) -> ItemRanker:
        return ItemRanker(self.library, self.model)

    def suggest_tags(self, query: TagQuery) -> TagAnswer:
        return suggest_tags(self.tags, query)

    def recommend(self, query: ItemQuery) -> ItemAnswer:
        return recommend(self.items, query)

    def similar_items(self, query: SimilarQuery) -> ItemAnswer:
        return similar_items(self.items, query, self._predict_tags)

    def audience(self, query: AudienceQuery) -> Audience:
        return audience(self.items, query, self._predict_tags)

    def _predict_tags(self, user: int, item: int, words: Ints) -> tuple[Ints, Floats]:
        ranked = self.tags.rank(TagCase(user, item, np.inf, NO_IDS, words), 5)
        return ranked.keys, ranked.scores

    def users_by_granularity(self) -> dict[Granularity, int]:
        counts = self.library.tag_counts[np.flatnonzero(self.library.user_posts.lengths())]
        levels = np.where(counts >= self.model.individual_from, 2, counts >= self.model.stereotype_from)
        return dict(zip(GRANULARITIES, np.bincount(levels, minlength=3).tolist(), strict=True))
