"""The core's front door: questions by name in, answers by name out."""

from functools import cached_property

import numpy as np

from tagwise.core.blend.network import Blend
from tagwise.core.insight.warming import warm_up_insight
from tagwise.core.items.answers import recommend
from tagwise.core.items.audience import audience
from tagwise.core.items.queries import Audience, AudienceQuery, ItemAnswer, ItemQuery, SimilarQuery
from tagwise.core.items.ranking import ItemRanker
from tagwise.core.items.similar import similar_items
from tagwise.core.items.warming import warm_up_items
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.granularity import GRANULARITIES, Granularity
from tagwise.core.model.rulebook import strongest_rule
from tagwise.core.model.served import ServedModel
from tagwise.core.model.state import State
from tagwise.core.model_format import LAYOUTS
from tagwise.core.numeric.arrays import NO_IDS, Floats, Ints
from tagwise.core.tags.answers import suggest_tags
from tagwise.core.tags.context import TagCase
from tagwise.core.tags.queries import TagAnswer, TagQuery
from tagwise.core.tags.ranking import TagRanker
from tagwise.core.tags.warming import warm_up_meaning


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

    def warm_up(self) -> None:
        """Run every kernel once on a scratch library, so that no request waits for the compiler."""
        library = library_of(
            [LiteralPost(user, f"a/{item}", ["x", "y"], 1.0, title="x") for user, item in ("ab", "cb", "cd")]
        )
        library.put_spelling(2, 2, "z")
        library.put_post(3, 0, 1, 2.0, False, [2], "z", None)
        library.remove_post(3)
        scratch = Engine(library, ServedModel(tables={name: Blend.blank(each) for name, each in LAYOUTS.items()}))
        scratch.suggest_tags(TagQuery("a", 2.0, "a/b", "x", tags=["x"], prefix="y"))
        warm_up_meaning(scratch.tags)
        scratch.suggest_tags(TagQuery("a", 2.0, tags=["x"], strategy="rules"))
        strongest_rule(scratch.model.rulebooks[0], 0, library.posts.tags[0], 0)
        warm_up_items(scratch.items, scratch._predict_tags)
        warm_up_insight()
