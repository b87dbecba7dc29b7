"""The least score of an official tag that few have used yet.

A blend is fitted to tags that are in use, and takes a lack of posts for evidence against a tag. For a tag that the site
has just declared it is none, so that tag is scored by its name alone until its posts can speak for it.
"""

import numpy as np

from tagwise.core.numeric.arrays import Floats, Ints
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.signals import LAYOUT

_COLUMNS = [LAYOUT.position[name] for name in ("named_in_title", "name_cosine", "name_lead")]
_LEVEL, _NAMED, _COSINE, _LEAD = -4.6, 2.4, 4.9, 1.0
_NAMED_ALONE = 0.38
"""A logistic regression, and with no encoder the share of named tags that were right. docs/method.md has the method."""
_HALVED_AT = 5
"""After so many public posts, the name counts for half."""


def least_scores(context: TagContext, tags: Ints, evidence: Floats) -> Floats:
    vocabulary = context.library.vocabulary
    named, squared_cosine, lead = evidence[:, _COLUMNS].T
    by_name = _NAMED_ALONE * named
    if len(context.case.vector):
        odds = np.exp(_LEVEL + _NAMED * named + _COSINE * np.sqrt(squared_cosine) + _LEAD * lead)
        by_name = odds / (1 + odds) * (named + squared_cosine > 0)
    official = np.array([tag in vocabulary.official for tag in tags.tolist()], np.bool_)
    return (by_name * official * 0.5 ** (vocabulary.heard[tags] / _HALVED_AT)).astype(np.float32)  # type: ignore[no-any-return]
