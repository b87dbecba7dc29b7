"""The first paper's method alone: the most confident rules at the user's granularity, then the fallbacks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tagwise.core.library.tally import unpacked
from tagwise.core.model.rulebook import fired
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.tags.cases import TagScene
from tagwise.core.tags.ranking import TagLimits, allowed_among

RECENT, POPULAR = -1, -2
_LATEST_POSTS = 50


class Offer(NamedTuple):
    tag: int
    score: float
    """A rule's confidence, or the share of the user's or everyone's posts that carry the tag."""
    level: int
    """The granularity whose rule fired, RECENT or POPULAR."""


def _stages(scene: TagScene) -> Iterator[tuple[int, Ints, Array]]:
    library, standing = scene.library, scene.standing
    for level in range(standing.level, -1, -1):
        book = scene.model.rulebooks[level]
        rules = fired(book, standing.scopes[level], scene.case.chosen)
        rules = rules[np.lexsort((book.consequent[rules], -book.posts[rules], -book.confidence[rules]))]
        yield level, book.consequent[rules], book.confidence[rules]
    own, uses = unpacked(scene.own_tags)
    latest = library.posts.tags.take(scene.history[::-1][:_LATEST_POSTS])[1]
    for tags in latest, own[np.argsort(-uses, kind="stable")]:
        yield RECENT, tags, uses[own.searchsorted(tags)] / max(len(scene.history), 1)
    public = library.vocabulary.public
    for popular in library.vocabulary.popular, lambda: np.flatnonzero(public).astype(np.int32):
        tags = popular()
        tags = tags[np.argsort(-public[tags], kind="stable")]
        yield POPULAR, tags, public[tags] / max(library.public_posts, 1)


def by_rules(scene: TagScene, limits: TagLimits, n: int, least: float = 0.0) -> list[Offer]:
    offers: dict[int, Offer] = {}
    skeleton = scene.library.lexicon.skeleton
    for level, tags, scores in _stages(scene):
        known = (tags < len(skeleton)) & (scores.astype(np.float64).round(6) >= least)
        tags, scores = tags[known], scores[known]
        for at in np.flatnonzero(allowed_among(tags, scene, limits)):
            offers.setdefault(int(skeleton[tags[at]]), Offer(int(tags[at]), float(scores[at]), level))
            if len(offers) == n:
                return list(offers.values())
    return list(offers.values())
