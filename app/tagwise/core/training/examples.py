"""What a blend is fitted to: the serving code's evidence for a request, beside what really happened."""

from typing import NamedTuple

import numpy as np

from tagwise.core.numeric.arrays import Array, Flags, Floats

_KEPT_WRONG = 5


class Example(NamedTuple):
    """One request's shortlist."""

    group: int
    """Examples of one group share their answers, so they are never parted between fitting and checking."""
    evidence: Floats
    right: Array
    wanted: int
    """How many right answers there are, on the shortlist or off it."""
    weight: float | Floats = 1.0
    """One for each candidate, where only a sample of them is kept."""
    observed: bool = True
    """False where `right` is not what a person did. Such an example only teaches, and never measures."""

    @property
    def whole(self) -> bool:
        return not isinstance(self.weight, np.ndarray)

    def sampled(self, random: np.random.Generator) -> "Example":
        """Most wrong candidates are plainly so. One at rank r is kept with the chance 5 / r, and weighs its inverse."""
        if not self.whole:
            return self
        chance = np.where(self.right == 1, 1, np.minimum(1, _KEPT_WRONG / np.arange(1, len(self.right) + 1)))
        kept = np.flatnonzero(random.random(len(chance)) < chance)
        weight = (self.weight / chance[kept]).astype(np.float32)
        return self._replace(evidence=self.evidence[kept], right=self.right[kept], weight=weight)


def gain_at(right: Flags, wanted: int, k: int) -> float:
    """nDCG at k of a ranked list."""
    discounts = 1 / np.log2(np.arange(2, k + 2))
    return float(discounts[: len(right)][right[:k]].sum() / discounts[:wanted].sum()) if wanted else 0.0
