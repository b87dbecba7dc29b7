"""From a case to ranked tags: the one path of requests, fitting and evaluation."""

from typing import Literal

import numpy as np

from tagwise.core.blend.board import candidates
from tagwise.core.blend.evidence import Gatherer
from tagwise.core.blend.network import Blend, Scoring
from tagwise.core.blend.ranked import Ranked
from tagwise.core.library.library import Library
from tagwise.core.library.tally import unpacked
from tagwise.core.model.served import ServedModel
from tagwise.core.numeric.arrays import Floats, Ints, Longs
from tagwise.core.numeric.compiling import kernel
from tagwise.core.numeric.selection import best_by_code
from tagwise.core.tags.backoff import rank_by_rules
from tagwise.core.tags.completion import completions, fits
from tagwise.core.tags.context import TagCase, TagContext
from tagwise.core.tags.limits import TagLimits, allowed_among
from tagwise.core.tags.official import least_scores
from tagwise.core.tags.shipped import shipped_blend
from tagwise.core.tags.signals import LAYOUT
from tagwise.core.tags.signals.popularity import POPULAR

SHORTLIST = 40
BOARD_ROWS = 4096


class TagRanker:
    def __init__(self, library: Library, model: ServedModel) -> None:
        self.library, self.model = library, model
        self.blend: Blend = model.tables.get("tag_blend") or shipped_blend()
        self._gatherer = Gatherer(LAYOUT, len(library.lexicon.skeleton), BOARD_ROWS)

    def context(self, case: TagCase) -> TagContext:
        return TagContext.of(self.library, self.model, case)

    def rank(
        self, case: TagCase, n: int, strategy: Literal["blend", "rules"] = "blend", limits: TagLimits | None = None
    ) -> Ranked:
        """With no limits, only the tags that are already chosen are left out."""
        context, limits, lexicon = self.context(case), limits or self.unchosen(case), self.library.lexicon
        if strategy == "rules":
            return rank_by_rules(context, limits, n)
        tags, evidence = self.shortlist(context, limits, n)
        scoring = Scoring(evidence, LAYOUT, self.blend)
        scores = scoring.scores
        if self.library.vocabulary.official:
            scores = np.maximum(scores, least_scores(context, tags, evidence))
        if limits.typed is not None:
            scores = scores * fits(tags, lexicon.letters, limits.typed)
        top = _best_distinct(tags, scores, lexicon.skeleton, lexicon.tags.codes, n)
        if limits.min_score:
            top = top[scores[top].astype(np.float64).round(6) >= limits.min_score]
        return Ranked(tags.take(top), scores.take(top), lambda: scoring.reasons(context, tags, top, POPULAR))

    def unchosen(self, case: TagCase) -> TagLimits:
        return TagLimits(np.sort(self.library.lexicon.skeleton[case.chosen]))

    def shortlist(self, context: TagContext, limits: TagLimits, n: int) -> tuple[Ints, Floats]:
        """At least n tags, where so many may be offered, and the evidence for each. The blend is fitted to these."""
        library, size, entered = self.library, max(SHORTLIST, 2 * n), None
        if limits.only is not None:
            entered = _most_used(limits.only, context, limits)
        elif limits.typed is not None:
            entered = completions(library.vocabulary, limits.typed, context.own_tags, limits.own_only)
        tags, evidence = self._gathered(context, limits, entered, size)
        if entered is None and len(tags) < n:
            every = np.arange(len(library.lexicon.skeleton), dtype=np.int32)
            entered = _most_used(unpacked(context.own_tags)[0] if limits.own_only else every, context, limits)
            if len(entered) > len(tags):
                return self._gathered(context, limits, entered, size)
        return tags, evidence

    def _gathered(self, context: TagContext, limits: TagLimits, entered: Ints | None, n: int) -> tuple[Ints, Floats]:
        lexicon = self.library.lexicon
        gatherer = self._gatherer = self._gatherer.covering(len(lexicon.skeleton))
        gatherer.gather(context, entered)
        tags = candidates(gatherer.board)
        promise = gatherer.promise(allowed_among(tags, context, limits))
        if limits.typed is not None:
            promise *= np.maximum(fits(tags, lexicon.letters, limits.typed), 1e-3)
        return gatherer.shortlist(context, promise, n, lexicon.tags.codes)


def _most_used(tags: Ints, context: TagContext, limits: TagLimits) -> Ints:
    tags = tags[allowed_among(tags, context, limits)]
    uses, codes = context.library.vocabulary.heard[tags].astype(np.float32), context.library.lexicon.tags.codes
    return tags[best_by_code(uses, tags, codes, BOARD_ROWS // 4)]


@kernel
def _best_distinct(tags: Ints, scores: Floats, skeleton: Longs, codes: Longs, n: int) -> Ints:
    """The positions of the best n, passing over a tag that is only another spelling of a better one."""
    order, kept = best_by_code(scores, tags, codes, len(tags)), 0
    for at in order:
        repeated = False
        for earlier in order[:kept]:
            repeated |= skeleton[tags[earlier]] == skeleton[tags[at]]
        if not repeated:
            order[kept] = at
            kept += 1
            if kept == n:
                break
    return order[:kept]
