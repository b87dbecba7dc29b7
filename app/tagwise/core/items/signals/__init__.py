"""The signals of the item blend, in the order in which they run."""

from tagwise.core.blend.layout import Layout
from tagwise.core.items.signals import activity, interests, latent, linked, peers, popularity, tag_match, tag_recency

LAYOUT = Layout(
    [
        linked.SIGNAL,
        interests.SIGNAL,
        peers.SIGNAL,
        popularity.SIGNAL,
        latent.SIGNAL,
        tag_match.SIGNAL,
        tag_recency.SIGNAL,
        activity.SIGNAL,
    ]
)
