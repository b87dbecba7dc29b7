"""The signals of the tag blend, in the order in which they run."""

from tagwise.core.blend.signals import Layout
from tagwise.core.tags.signals.crowd import character, crowd
from tagwise.core.tags.signals.focus import focus
from tagwise.core.tags.signals.habits import company, habits
from tagwise.core.tags.signals.item import item_tags
from tagwise.core.tags.signals.latent import latent
from tagwise.core.tags.signals.lookalikes import lookalikes
from tagwise.core.tags.signals.own_words import own_words
from tagwise.core.tags.signals.related_items import related_items
from tagwise.core.tags.signals.rules import rules
from tagwise.core.tags.signals.wording import partly_named, wording

LAYOUT = Layout(
    [focus, item_tags, wording, rules, related_items, latent, company, own_words, habits, lookalikes, crowd],
    [partly_named, character],
)
