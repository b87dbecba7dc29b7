"""What a blend is fitted to: the serving code's evidence for a request, beside what really happened."""

from typing import NamedTuple

import numpy as np

from tagwise.core.numeric.arrays import Array, Flags, Floats


class Example(NamedTuple):
    """One request's shortlist."""

    group: int
    """Examples of one group share their answers, so they are never parted between fitting and checking."""
    evidence: Floats
    right: Array
    wanted: int
    """How many right answers there are, on the shortlist or off it."""
    weight: float = 1.0
    observed: bool = True
    """False where `right` is not what a person did. Such an example only teaches, and never measures."""


def gain_at(right: Flags, wanted: int, k: int) -> float:
    """nDCG at k of a ranked list."""
    discounts = 1 / np.log2(np.arange(2, k + 2))
    return float(discounts[: len(right)][right[:k]].sum() / discounts[:wanted].sum()) if wanted else 0.0
