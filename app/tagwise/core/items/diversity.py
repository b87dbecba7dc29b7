"""Trades score for variety, by maximal marginal relevance over items' tag profiles."""

import numpy as np

from tagwise.core.numeric.arrays import Floats, Ints, Sparse, span_of
from tagwise.core.numeric.compiling import kernel


@kernel
def diversified(items: Ints, scores: Floats, profiles: Sparse, diversity: float) -> Ints:
    """An order of ranked items: each next one has the best (1 - d) × score - d × its likeness to those before."""
    order, likeness = np.empty(len(items), np.int32), np.zeros(len(items), np.float32)
    indptr, tags, weights = profiles
    for place in range(len(items)):
        chosen, top = 0, -np.inf
        for at in range(len(items)):
            worth = (1 - diversity) * scores[at] / (scores[0] + 1e-30) - diversity * likeness[at]
            if likeness[at] < 2 and worth > top:
                chosen, top = at, worth
        order[place], likeness[chosen] = chosen, 2
        first, last = span_of(indptr, items[chosen])
        for at, item in enumerate(items):
            start, end = span_of(indptr, item) if likeness[at] < 2 else (0, 0)
            cosine = np.float32(0)
            for mine in range(start, end):
                for theirs in range(first, last):
                    cosine += weights[mine] * weights[theirs] if tags[mine] == tags[theirs] else np.float32(0)
            likeness[at] = max(likeness[at], cosine)
    return order
