"""The signals of the item blend, in the order in which they run."""

from tagwise.core.blend.signals import Layout
from tagwise.core.items.signals.interests import interests, tag_match
from tagwise.core.items.signals.latent import latent
from tagwise.core.items.signals.linked import in_sequence, together
from tagwise.core.items.signals.peers import peers
from tagwise.core.items.signals.popularity import currency, popularity
from tagwise.core.items.signals.tag_recency import recency

LAYOUT = Layout([together, in_sequence, interests, peers, popularity, latent], [tag_match, recency, currency])
