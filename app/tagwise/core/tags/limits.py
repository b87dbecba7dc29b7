"""Which tags a request may be offered."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.vocabulary import may_see
from tagwise.core.numeric.arrays import Flags, Ints, Longs, position_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.completion import fits
from tagwise.core.tags.context import TagContext


class TagLimits(NamedTuple):
    """What a request rules out, beyond the tags that its user may not see."""

    barred: Longs = np.zeros(0, np.int64)
    """The skeletons of tags that are chosen or denied. Rising."""
    only: Ints | None = None
    """Rising."""
    own_only: bool = False
    typed: Ints | None = None
    """The letters that a tag must fit."""
    min_score: float = 0.0


@kernel
def _offerable(
    tags: Ints, visible: Flags, permitted: Flags, own: Longs, skeleton: Longs, barred: Longs, own_only: bool
) -> Flags:
    allowed = np.empty(len(tags), np.bool_)
    for at, tag in enumerate(tags):
        allowed[at] = may_see(visible, permitted, own, tag, own_only) and position_of(barred, skeleton[tag]) < 0
    return allowed


def allowed_among(tags: Ints, context: TagContext, limits: TagLimits) -> Flags:
    vocabulary, lexicon = context.library.vocabulary, context.library.lexicon
    seen = vocabulary.visible, vocabulary.permitted, context.own_tags
    allowed = _offerable(tags, *seen, lexicon.skeleton, limits.barred, limits.own_only)
    if limits.only is not None:
        allowed &= np.isin(tags, limits.only)
    if limits.typed is not None:
        allowed &= fits(tags, lexicon.letters, limits.typed) > 0
    return allowed
