"""Runs every kernel of the item side once, so that no request waits for the compiler."""

import numpy as np

from tagwise.core.blend.reasons import reasons_for
from tagwise.core.items.answers import recommend
from tagwise.core.items.audience import audience
from tagwise.core.items.limits import ItemLimits
from tagwise.core.items.queries import AudienceQuery, ItemFilter, ItemQuery, SimilarQuery
from tagwise.core.items.ranking import ItemRanker
from tagwise.core.items.signals import LAYOUT
from tagwise.core.items.similar import PredictTags, similar_items


def warm_up_recommendations(ranker: ItemRanker) -> None:
    """On a scratch library, with vectors, in which the first user has posts and has not saved every item."""
    user, tag = ranker.library.users.name(0), ranker.library.lexicon.tags.name(0)
    recommend(ranker, ItemQuery(user, np.inf))
    # Some kinds of reason have kernels of their own.
    context = ranker.context(0)
    items, evidence = ranker.shortlist(context, ItemLimits(), 1)
    for explanation in LAYOUT.explanations:
        reasons_for(context, items, LAYOUT.records(evidence), [explanation] * len(items))
    recommend(ranker, ItemQuery(user, np.inf, diversity=0.5, only=ItemFilter([tag], [tag])))
    recommend(ranker, ItemQuery(user, np.inf, strategy="recency"))


def warm_up_likeness(ranker: ItemRanker, predict: PredictTags) -> None:
    library = ranker.library
    user, item, tag = library.users.name(0), library.items.name(0), library.lexicon.tags.name(0)
    for own_only in False, True:
        similar_items(ranker, SimilarQuery(None, user, own_only, title=tag, vector=library.vectors.at(0)), predict)
    audience(ranker, AudienceQuery(item, np.inf), predict)
