"""When each item was saved: lately, around the user's last post, and since."""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.library.history import History
from tagwise.core.library.lateness import lateness_of
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows
from tagwise.core.library.timelines import first_from
from tagwise.core.model.checking import IdLimits, check_weights
from tagwise.core.model.tables import Table, TrainingData
from tagwise.core.numeric.arrays import NO_WEIGHTS, Array, Doubles, Floats, Ints, value_of
from tagwise.core.numeric.compiling import fixed_kernel

_MONTH = 31 * 86400


class Trend(NamedTuple):
    saves: Floats
    """Each item's posts, leaning on the latest tenth of the site's."""

    @classmethod
    def empty(cls) -> "Trend":
        return cls(NO_WEIGHTS)

    def check(self, limits: IdLimits) -> None:
        check_weights(self.saves, "the items' trend")


def _learn(data: TrainingData) -> Trend:
    public = data.public
    return Trend(np.bincount(public.item, lateness_of(public), public.item_limit).astype(np.float32))


TREND = Table("trend", Trend, _learn)


@fixed_kernel
def _count_saves(items: Ints, records: Array, savers: Ragged, time: Doubles, trend: Floats, history: History) -> None:
    spans, posts = savers
    expect_rows(savers, items)
    mainstream = 0.0
    for item in history.items:
        start, end = bounds_of(spans, item)
        mainstream += (end - start) / len(history.items)
    for at, item in enumerate(items):
        record, (start, end) = records[at], bounds_of(spans, item)
        record.savers, record.trend = end - start, value_of(trend, item, 1)
        record.user_items, record.mainstream = len(history.items), mainstream
        if history.last > -np.inf and end > start:
            since = first_from(posts, start, end, time, history.last - _MONTH)
            record.savers_then = first_from(posts, since, end, time, history.last + _MONTH) - since
            record.savers_since = (end - since) / (end - start)


def _describe(context: ItemContext, items: Ints, records: Array) -> None:
    savers, trend = context.library.item_posts.rows, context.model[TREND].saves
    _count_saves(items, records, savers, context.posts.time, trend, context.history)


SIGNAL = Signal(
    [
        Column("savers", 1),
        Column("trend", 3),
        Column("savers_then", 1),
        Column("savers_since", 3),
        Column("user_items", 1),
        Column("mainstream", 1),
    ],
    describe=_describe,
    learns=TREND,
)
