"""The character of each tag in public posts."""

from typing import NamedTuple

import numpy as np

from tagwise.core.model.checking import IdLimits, check_weights
from tagwise.core.numeric.arrays import Floats


class TagStatistics(NamedTuple):
    rarity: Floats
    """Inverse item frequency over the whole site."""
    breadth: Floats
    """The share of users who use the tag."""
    trend: Floats
    """Its share of posts, leaning on the latest tenth."""
    stickiness: Floats
    """Uses for each of its users."""
    agreement: Floats
    """Repeated uses for each of its items."""

    @classmethod
    def empty(cls) -> "TagStatistics":
        return cls._make(np.zeros((len(cls._fields), 0), np.float32))

    def check(self, limits: IdLimits) -> None:
        for column in self:
            check_weights(column, "the tags' statistics")
