"""The first paper's method alone: the most confident rules at the user's granularity, then the fallbacks."""

from collections.abc import Iterator

import numpy as np

from tagwise.core.blend.ranked import Ranked
from tagwise.core.blend.reasons import Explanation, reasons_for
from tagwise.core.library.tally import unpacked
from tagwise.core.model.rulebook import fired
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.selection import by_code
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.limits import TagLimits, allowed_among
from tagwise.core.tags.signals.frequency import FREQUENT
from tagwise.core.tags.signals.popularity import POPULAR
from tagwise.core.tags.signals.rules import BY_RULE

_LATEST_POSTS = 50


def _stages(context: TagContext) -> Iterator[tuple[Explanation, Ints, Array]]:
    """Tags in order, each with a rule's confidence or the share of the user's or everyone's posts that carry it."""
    library, standing, codes = context.library, context.standing, context.library.lexicon.tags.codes
    for level in range(standing.level, -1, -1):
        book = context.model.rulebooks[level]
        rules = fired(book, standing.scopes[level], by_code(context.case.chosen, codes))
        ties = codes.take(book.consequent[rules], mode="clip")
        rules = rules[np.lexsort((ties, -book.posts[rules], -book.confidence[rules]))]
        yield BY_RULE[level], book.consequent[rules], book.confidence[rules]
    own, uses = unpacked(context.own_tags)
    latest = library.posts.tags.take(context.history[::-1][:_LATEST_POSTS])[1]
    for tags in latest, own[np.lexsort((codes[own], -uses))]:
        yield FREQUENT, tags, uses[own.searchsorted(tags)] / max(len(context.history), 1)
    vocabulary = library.vocabulary
    for popular in vocabulary.popular, lambda: np.flatnonzero(vocabulary.visible).astype(np.int32):
        tags = popular()
        tags = tags[np.lexsort((codes[tags], -vocabulary.heard[tags]))]
        yield POPULAR, tags, vocabulary.heard[tags] / max(library.tagged.public_posts, 1)


def _offers(context: TagContext, limits: TagLimits) -> Iterator[tuple[int, float, Explanation]]:
    limit = len(context.library.lexicon.skeleton)
    for explanation, tags, scores in _stages(context):
        known = (tags < limit) & (scores.astype(np.float64).round(6) >= limits.min_score)
        tags, scores = tags[known], scores[known]
        for at in np.flatnonzero(allowed_among(tags, context, limits)):
            yield int(tags[at]), float(scores[at]), explanation


def rank_by_rules(context: TagContext, limits: TagLimits, n: int) -> Ranked:
    skeleton, offers = context.library.lexicon.skeleton, dict[int, tuple[int, float, Explanation]]()
    for offer in _offers(context, limits):
        offers.setdefault(skeleton.item(offer[0]), offer)
        if len(offers) == n:
            break
    tags = np.array([tag for tag, _, _ in offers.values()], np.int32)
    scores = np.array([score for _, score, _ in offers.values()], np.float32)
    return Ranked(tags, scores, lambda: reasons_for(context, tags, scores, [why for *_, why in offers.values()]))
