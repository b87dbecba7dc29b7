"""The signals of the tag blend, in the order in which they run."""

from tagwise.core.blend.layout import Layout
from tagwise.core.tags.signals import (
    co_occurrence,
    focus,
    frequency,
    item,
    latent,
    lookalikes,
    mentions,
    neighbours,
    own_words,
    partial_mentions,
    popularity,
    recency,
    related_items,
    rules,
    statistics,
    words,
)

LAYOUT = Layout(
    [
        item.SIGNAL,
        words.SIGNAL,
        mentions.SIGNAL,
        focus.SIGNAL,
        rules.SIGNAL,
        related_items.SIGNAL,
        latent.SIGNAL,
        co_occurrence.SIGNAL,
        own_words.SIGNAL,
        recency.SIGNAL,
        frequency.SIGNAL,
        lookalikes.SIGNAL,
        neighbours.SIGNAL,
        popularity.SIGNAL,
        partial_mentions.SIGNAL,
        statistics.SIGNAL,
    ]
)
