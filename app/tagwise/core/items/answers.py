"""Turns a request for items into ids, and the ranked ids into named items with their reasons."""

import numpy as np

from tagwise.core.blend.ranked import Ranked
from tagwise.core.items.limits import limits_for, shared_tags
from tagwise.core.items.queries import ItemAnswer, ItemQuery, ItemSuggestion
from tagwise.core.items.ranking import ItemRanker, Page
from tagwise.core.items.titles import titles_of
from tagwise.core.model.granularity import GRANULARITIES
from tagwise.core.numeric.arrays import NO_IDS


def suggestions(names: list[str], titles: list[str], ranked: Ranked) -> list[ItemSuggestion]:
    rows = zip(names, titles, ranked.shown_scores(), ranked.reasons(), strict=True)
    return [{"item": item, "title": title or None, "score": score, "reason": why} for item, title, score, why in rows]


def recommend(ranker: ItemRanker, query: ItemQuery) -> ItemAnswer:
    library = ranker.library
    user = -1 if query.user is None else library.users.find(query.user)
    given = tags = NO_IDS
    if query.items or query.tags:
        # What only other people's private posts hold counts as unknown.
        given, tags = library.items.known(query.items), library.lexicon.known(query.tags)
        given = given[library.are_public(given)]
        tags = tags[shared_tags(library, tags)]
    context = ranker.context(user, float(query.now), given, tags)
    found: list[ItemSuggestion] = []
    if (limits := limits_for(library, user, query.only, np.concatenate((given, context.seen.opened)))) is not None:
        ranked = ranker.rank(context, Page(query.n, query.offset, query.strategy, query.alpha, query.diversity), limits)
        found = suggestions(library.items.many(ranked.keys), titles_of(library, ranked.keys), ranked)
    return {"items": found, "granularity": GRANULARITIES[context.standing.level], "model": ranker.model.number}
