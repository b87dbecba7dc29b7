"""What a blend is fitted to: the serving code's evidence for a request, beside what really happened."""

from functools import cache
from typing import NamedTuple

import numpy as np

from tagwise.core.numeric.arrays import Array, Doubles, Flags, Floats

_KEPT_WRONG = 5


def halved(evidence: Floats) -> Array:
    """As bfloat16, which keeps any magnitude to 0.4%. Examples are the largest thing that training holds."""
    return ((evidence.view(np.uint32) + 0x8000) >> 16).astype(np.uint16)


def restored(halves: Array) -> Floats:
    return (halves.astype(np.uint32) << 16).view(np.float32)


@cache
def _chances(size: int) -> Doubles:
    return np.minimum(1, _KEPT_WRONG / np.arange(1, size + 1))


class Example(NamedTuple):
    """One request's shortlist."""

    group: int
    """Examples of one group share their answers, so they are never parted between fitting and checking."""
    halves: Array
    """The evidence, `halved`."""
    right: Array
    wanted: int
    """How many right answers there are, on the shortlist or off it."""
    weight: float | Floats = 1.0
    """One for each candidate, where only a sample of them is kept."""
    observed: bool = True
    """False where `right` is not what a person did. Such an example only teaches, and never measures."""

    @property
    def evidence(self) -> Floats:
        return restored(self.halves)

    @property
    def whole(self) -> bool:
        return not isinstance(self.weight, np.ndarray)

    def sampled(self, random: np.random.Generator) -> "Example":
        """Most wrong candidates are plainly so. One at rank r is kept with the chance 5 / r, and weighs its inverse."""
        if not self.whole:
            return self
        chance = np.maximum(self.right == 1, _chances(len(self.right)))
        (kept,) = (random.random(len(chance)) < chance).nonzero()
        weight = (self.weight / chance[kept]).astype(np.float32)
        return self._replace(halves=self.halves.take(kept, axis=0), right=self.right[kept], weight=weight)


def gain_at(right: Flags, wanted: int, k: int) -> float:
    """nDCG at k of a ranked list."""
    discounts = 1 / np.log2(np.arange(2, k + 2))
    return float(discounts[: len(right)][right[:k]].sum() / discounts[:wanted].sum()) if wanted else 0.0
