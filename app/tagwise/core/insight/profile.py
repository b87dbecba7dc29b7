"""What the service knows of one user, for that user and for operators."""

import numpy as np

from tagwise.core.insight.rules import rules_of
from tagwise.core.insight.search import summary_of
from tagwise.core.insight.shapes import Group, Interest, NextLevel, Profile
from tagwise.core.insight.timeline import timeline_of
from tagwise.core.insight.view import View
from tagwise.core.library.history import history_of
from tagwise.core.library.tally import unpacked
from tagwise.core.model.granularity import GRANULARITIES
from tagwise.core.model.served import ServedModel
from tagwise.core.model.state import State
from tagwise.core.numeric.arrays import NO_IDS, Ints, Sparse

TOP_TAGS = 20
INTERESTS = 10
GROUP_TAGS = 8
RULES = 10
HALF_LIFE_POSTS = 10


def _next_level(model: ServedModel, tag_count: int) -> NextLevel | None:
    ahead = [start for start in (model.stereotype_from, model.individual_from) if start > tag_count]
    if not ahead or tag_count >= model.individual_from:
        return None
    return {"granularity": GRANULARITIES[model.level_of(min(ahead))], "remaining": min(ahead) - tag_count}


def _group(view: View, centroids: Sparse, id: int) -> Group | None:
    if id < 0:
        return None
    entries = np.flatnonzero(centroids.keys == id)
    tags = centroids.indptr.searchsorted(entries, "right") - 1
    return {"id": id, "tags": view.spell(tags[view.top(tags, centroids.weights[entries], GROUP_TAGS)])}


def _recent_interests(view: View, latest: Ints) -> list[Interest]:
    """Each tag's share of the latest posts. They fade by order, so a pause does not empty the list."""
    fading = 0.5 ** (np.arange(len(latest)) / HALF_LIFE_POSTS)
    lengths, used = view.library.posts.tags.take(latest)
    tags, column = np.unique(used, return_inverse=True)
    weights = np.bincount(column, np.repeat(fading / fading.sum(), lengths)).round(6)
    top = view.top(tags, weights, INTERESTS)
    return [{"tag": t, "weight": w} for t, w in zip(view.spell(tags[top]), weights[top].tolist(), strict=True)]


def profile_of(state: State, name: str, now: float) -> Profile:
    """`now` only tells which dates lie in the future."""
    library, model = state.library, state.model
    view = View.of(library, name)
    standing, history = model.standing(library, view.user), history_of(library, view.user, now, NO_IDS, NO_IDS)
    tags, uses = unpacked(library.vocabulary.user_tags[view.user])
    top = view.top(tags, uses, TOP_TAGS)
    return {
        **summary_of(state, view.user, name),
        "private_posts": view.posts - library.public_posts,
        "distinct_tags": len(tags),
        "thresholds": {"stereotype": model.stereotype_from, "individual": model.individual_from},
        "next_level": _next_level(model, library.tag_count(view.user)),
        "stereotype": _group(view, model.stereotype_centroids, standing.scopes[1]),
        "community": _group(view, model.community_centroids, standing.community),
        "top_tags": view.counted(tags[top], uses[top]),
        "recent_interests": _recent_interests(view, history.posts),
        "timeline": timeline_of(view, history.first, history.last) if np.isfinite(history.last) else None,
        "rules": rules_of(view, model.rulebooks[2], view.user, RULES)[0],
        "model": model.number,
    }
