"""The network's scores for items, steadied by the built-in weights where those did nearly as well.

The network has only a few thousand lists to learn from, and the two together rank better than either.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tagwise.core.numeric.arrays import Floats
from tagwise.core.numeric.compiling import kernel

_MOST_SAY, _NO_SAY_AT, _FULL_SAY_AT = 0.5, 0.6, 0.9
_LARGE_SUM = 20


def say_of_built_in(summary: Mapping[str, Any]) -> float:
    """From a model's summary, which has how well each did on the held-out cases that were kept aside."""
    match summary:
        case {"quality": {"items": {"weights": "fitted", "built_in": float(built_in), "fitted": float(fitted)}}}:
            return float(np.interp(built_in / (fitted or 1), (_NO_SAY_AT, _FULL_SAY_AT), (0, _MOST_SAY)))
    return 0.0


@kernel
def steadied(scores: Floats, evidence: Floats, weights: Floats, say: float) -> Floats:
    """Each score times a power of its built-in sum, which is kept under 1."""
    sums = evidence @ weights + np.float32(1e-3)
    for at in range(len(scores)):
        sums[at] = scores[at] * (sums[at] / (sums[at] + _LARGE_SUM)) ** say
    return sums
