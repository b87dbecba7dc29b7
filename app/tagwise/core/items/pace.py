"""How fast a site moves: the chance that its next save goes to its n-th newest item, or to its n-th latest saved.

On a forum the newest item may draw a fifth of all saves. On a music site it draws no more than any other.
"""

from typing import NamedTuple

import numpy as np

from tagwise.core.model.checking import IdLimits, check_weights, require
from tagwise.core.model.tables import Table, TrainingData
from tagwise.core.numeric.arrays import Array, Floats

RANKS = 1024
_LATEST_SAVES = 20_000
_PRIOR_SAVES = 30
_PRIOR: Floats = (0.015 / np.arange(2, RANKS + 2)).astype(np.float32)
"""What is assumed of a site with few saves: a mild liking for the new."""
_BOUNDS = np.array([0, *2 ** np.arange(11)])


class Pace(NamedTuple):
    by_age: Floats
    by_idleness: Floats

    @classmethod
    def empty(cls) -> "Pace":
        return cls(_PRIOR, _PRIOR)

    def check(self, limits: IdLimits) -> None:
        for chances in self:
            require(len(chances) == RANKS, "the site's pace has the wrong length")
            check_weights(chances, "the site's pace")


def _chances(ranks: Array) -> Floats:
    """Counts in bins that double in width, joined by lines, and never rising with the rank."""
    per_rank = np.maximum.accumulate((np.histogram(ranks + 0.5, _BOUNDS)[0] / np.diff(_BOUNDS))[::-1])[::-1]
    counts = np.interp(np.arange(RANKS), (_BOUNDS[1:] + _BOUNDS[:-1] - 1) / 2, per_rank)
    return np.array((counts + _PRIOR_SAVES * _PRIOR) / (len(ranks) + _PRIOR_SAVES), np.float32)


def _learn(data: TrainingData) -> Pace:
    """From saves of items that were there before. Posts with one time may stand in any order, and say nothing."""
    public = data.public
    order = np.argsort(public.item, kind="stable")
    repeat = np.diff(public.item[order], prepend=-1) == 0
    first = np.zeros(len(public), np.bool_)
    first[order[~repeat]] = True
    births = np.cumsum(first)
    birth = births[order[~repeat]][np.cumsum(~repeat) - 1][repeat]
    saves, before = order[repeat], order[np.flatnonzero(repeat) - 1]
    dated = np.flatnonzero(public.time[saves] > public.time[before])
    kept = dated[np.argsort(saves[dated])[-_LATEST_SAVES:]]
    return Pace(_chances(births[saves[kept]] - birth[kept]), _chances(saves[kept] - before[kept] - 1))


PACE = Table("pace", Pace, _learn)
