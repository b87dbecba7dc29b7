"""The tags of the user's last few posts, against each item's live tags. People often tag in runs."""

import numpy as np

from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.signals.tag_match import FITS_INTERESTS
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows
from tagwise.core.library.tally import COUNT
from tagwise.core.numeric.arrays import Array, Floats, Ints, floors_into
from tagwise.core.numeric.compiling import fixed_kernel, kernel

_POSTS, _TAGS, _FADE = 5, 8, 0.6


@kernel
def _last_tags(own: Ints, post_tags: Ragged) -> tuple[Ints, Floats]:
    """Each post shares its weight among its tags."""
    tags, weights, size, fresh = np.empty(_TAGS, np.int32), np.zeros(_TAGS, np.float32), 0, 1.0
    for post in own[:_POSTS]:
        start, end = bounds_of(post_tags.spans, post)
        for tag in post_tags.data[start:end]:
            at = 0
            while at < size and tags[at] != tag:
                at += 1
            if at < _TAGS:
                tags[at], size = tag, max(size, at + 1)
                weights[at] += fresh / (end - start)
        fresh *= _FADE
    return tags[:size], weights[:size]


@fixed_kernel
def _match(items: Ints, records: Array, own: Ints, post_tags: Ragged, item_tags: Ragged, uses: Ints) -> None:
    """Σ weight × the item's share of all posts with the tag."""
    tags, weights = _last_tags(own, post_tags)
    expect_rows(item_tags, items)
    highest, places = np.empty(len(tags), np.int64), np.empty(len(tags), np.int64)
    for at, tag in enumerate(tags):
        highest[at], weights[at] = np.int64(tag) << 32 | COUNT, weights[at] / (uses[tag] + 2)
    for row, item in enumerate(items):
        start, end = bounds_of(item_tags.spans, item)
        floors_into(places, item_tags.data[start:end], highest)
        total = np.float32(0)
        for at in range(len(tags) if end > start else 0):
            entry = item_tags.data[np.uint64(start + places[at])]
            total += weights[at] * np.float32((entry & COUNT) * (entry >> 32 == tags[at]))
        records[row].last_tags = total


def _describe(context: ItemContext, items: Ints, records: Array) -> None:
    library = context.library
    _match(items, records, context.history.posts, context.posts.tags, library.item_tags.rows, library.vocabulary.public)


SIGNAL = Signal([Column("last_tags", 300, 2, FITS_INTERESTS)], describe=_describe)
