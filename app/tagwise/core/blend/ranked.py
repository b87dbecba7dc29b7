"""The outcome of a ranking."""

from collections.abc import Callable
from typing import NamedTuple

from tagwise.core.blend.reasons import Reason
from tagwise.core.numeric.arrays import Floats, Ints


class Ranked(NamedTuple):
    keys: Ints
    """Tags or items, best first."""
    scores: Floats
    reasons: Callable[[], list[Reason]]
    """Call it before the ranker takes another request. Fitting and evaluation never do."""

    def shown_scores(self) -> list[float]:
        return self.scores.astype(float).round(6).tolist()  # type: ignore[no-any-return]
