"""What the service knows of one user, for that user and for operators."""

import numpy as np

from tagwise.core.arrays import Ints, Sparse
from tagwise.core.insight.paging import highest
from tagwise.core.insight.rules import rules_of
from tagwise.core.insight.search import summary_of
from tagwise.core.insight.shapes import Group, Interest, NextLevel, Profile
from tagwise.core.insight.timeline import timeline_of
from tagwise.core.insight.view import View
from tagwise.core.items.taste import taste_of
from tagwise.core.learned import Learned
from tagwise.core.library.tally import unpacked
from tagwise.core.queries import GRANULARITIES
from tagwise.core.ranker import NO_IDS, Ranker

TOP_TAGS = 20
INTERESTS = 10
GROUP_TAGS = 8
RULES = 10
HALF_LIFE_POSTS = 10


def _next_level(learned: Learned, tag_count: int) -> NextLevel | None:
    ahead = [start for start in (learned.stereotype_from, learned.individual_from) if start > tag_count]
    if not ahead or tag_count >= learned.individual_from:
        return None
    return {"granularity": GRANULARITIES[learned.level_of(min(ahead))], "remaining": min(ahead) - tag_count}


def _group(view: View, centroids: Sparse, id: int) -> Group | None:
    if id < 0:
        return None
    entries = np.flatnonzero(centroids.keys == id)
    tags = centroids.indptr.searchsorted(entries[np.argsort(-centroids.weights[entries], kind="stable")], "right") - 1
    return {"id": id, "tags": view.spell(tags[view.sees(tags)][:GROUP_TAGS])}


def _recent_interests(view: View, latest: Ints) -> list[Interest]:
    """Each tag's share of the latest posts. They fade by order, so a pause does not empty the list."""
    fading = 0.5 ** (np.arange(len(latest)) / HALF_LIFE_POSTS)
    lengths, used = view.library.posts.tags.take(latest)
    tags, column = np.unique(used, return_inverse=True)
    weights = np.bincount(column, np.repeat(fading / fading.sum(), lengths)).round(6)
    top = np.argsort(-weights, kind="stable")[:INTERESTS]
    return [{"tag": t, "weight": w} for t, w in zip(view.spell(tags[top]), weights[top].tolist(), strict=True)]


def profile_of(ranker: Ranker, name: str, now: float) -> Profile:
    """`now` only tells which dates lie in the future."""
    library, learned = ranker.library, ranker.learned
    view = View.of(library, name)
    standing, taste = learned.standing(library, view.user), taste_of(library, view.user, now, NO_IDS, NO_IDS)
    tags, uses = unpacked(library.vocabulary.user_tags[view.user])
    top = highest(uses, TOP_TAGS)
    return {
        **summary_of(ranker, view.user, name),
        "private_posts": view.posts - library.public_posts,
        "distinct_tags": len(tags),
        "thresholds": {"stereotype": learned.stereotype_from, "individual": learned.individual_from},
        "next_level": _next_level(learned, library.tag_count(view.user)),
        "stereotype": _group(view, learned.stereotype_centroids, standing.scopes[1]),
        "community": _group(view, learned.community_centroids, standing.community),
        "top_tags": view.counted(tags[top], uses[top]),
        "recent_interests": _recent_interests(view, taste.posts),
        "timeline": timeline_of(view, taste.first, taste.last) if np.isfinite(taste.last) else None,
        "rules": rules_of(view, learned.rulebooks[2], view.user, RULES)[0],
        "model": learned.number,
    }
