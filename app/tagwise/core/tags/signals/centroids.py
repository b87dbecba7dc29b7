"""How near the request is to the mean of each tag's latest posts."""

import numpy as np

from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.meanings import post_row
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_meaning import Space, add_row, cosine_to, space_of
from tagwise.core.tags.nearby.members import members_of
from tagwise.core.tags.signals.probe import SAME_SUBJECT


@fixed_kernel
def _compare(records: Array, members: Array, sizes: Ints, item: Ints, space: Space) -> None:
    """`centroid_lead` is 1 for the nearest centroid, and falls by e for each tenth of a cosine less."""
    total, top = np.empty(len(space.centre), np.float32), 0.0
    for at, size in enumerate(sizes):
        for axis in range(len(total)):
            total[axis] = 0
        count = 0
        for post in members[at, :size]:
            row = post_row(space.of_posts, space.of_items, post, item[post])
            if row >= 0:
                add_row(total, space.embeddings.values, row)
                count += 1
        records[at].centroid = max(cosine_to(space, total, count), 0) if count else 0
        top = max(top, records[at].centroid)
    for at in range(len(sizes)):
        cosine = records[at].centroid
        records[at].centroid, records[at].centroid_lead = cosine**2, np.exp(10 * (cosine - top)) * min(5 * cosine, 1)


def _describe(context: TagContext, tags: Ints, records: Array) -> None:
    if len(context.case.vector):
        _compare(records, *members_of(context, tags), context.posts.item, context.once(space_of))


SIGNAL = Signal(
    [Column("centroid", 10, 0.2, SAME_SUBJECT), Column("centroid_lead", 5, 0, SAME_SUBJECT)], describe=_describe
)
