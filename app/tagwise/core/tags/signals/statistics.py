"""How each tag is used across the site, which tells the blend how far to trust the evidence for it."""

from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.tally import count_of
from tagwise.core.model.tag_statistics import TagStatistics
from tagwise.core.numeric.arrays import Array, Ints, Longs, value_of
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext


@fixed_kernel
def _look_up(tags: Ints, records: Array, statistics: TagStatistics, public: Ints, heard: Ints, own: Longs) -> None:
    for at, tag in enumerate(tags):
        record = records[at]
        record.others_uses = min(max(public[tag] - count_of(own, tag), 0), heard[tag])
        record.breadth = value_of(statistics.breadth, tag, 0)
        record.trend = value_of(statistics.trend, tag, 0)
        record.stickiness = value_of(statistics.stickiness, tag, 0)
        record.agreement = value_of(statistics.agreement, tag, 0)


def _describe(context: TagContext, tags: Ints, records: Array) -> None:
    vocabulary = context.library.vocabulary
    _look_up(tags, records, context.model.tags, vocabulary.public, vocabulary.heard, context.own_tags)


SIGNAL = Signal(
    [
        Column("others_uses", 1),
        Column("breadth", 300),
        Column("trend", 1000),
        Column("stickiness", 1),
        Column("agreement", 3),
    ],
    describe=_describe,
)
