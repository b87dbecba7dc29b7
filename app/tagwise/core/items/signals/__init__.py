"""The signals of the item blend, in the order in which they run."""

from tagwise.core.blend.layout import Layout
from tagwise.core.items.signals import (
    activity,
    age,
    freshness,
    interests,
    last_tags,
    latent,
    linked,
    new_meaning,
    new_tags,
    new_words,
    peers,
    popularity,
    tag_match,
    tag_recency,
)

LAYOUT = Layout(
    [
        linked.SIGNAL,
        interests.SIGNAL,
        peers.SIGNAL,
        freshness.SIGNAL,
        new_tags.SIGNAL,
        new_words.SIGNAL,
        new_meaning.SIGNAL,
        popularity.SIGNAL,
        latent.SIGNAL,
        tag_match.SIGNAL,
        last_tags.SIGNAL,
        tag_recency.SIGNAL,
        activity.SIGNAL,
        age.SIGNAL,
    ]
)
