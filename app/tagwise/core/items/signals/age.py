"""How old each item is, how long it has been idle, and what is new since the user's last post."""

import numpy as np

from tagwise.core.blend.board import lookup
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.pulse import Pulse
from tagwise.core.items.signals.freshness import ACTIVE, NEW
from tagwise.core.library.history import History
from tagwise.core.numeric.arrays import Array, Doubles, Ints
from tagwise.core.numeric.compiling import fixed_kernel, inlined

_HABIT_POSTS = 8


@inlined
def _nearness(seconds: float) -> float:
    """1 for now, a half for an hour ago, and 0 for a time that is not known."""
    return 1 / (1 + abs(seconds) / 3600) if abs(seconds) < np.inf else 0


@fixed_kernel
def _date(
    items: Ints, records: Array, pulse: Pulse, born: Doubles, time: Doubles, item_of: Ints, history: History
) -> None:
    present, quick, place = _nearness(pulse.now - history.last), 0.0, 0.0
    own = history.posts[:_HABIT_POSTS]
    for post in own:
        quick += (
            _nearness((time[post] - born[item_of[post]]) / 24) / len(own) if time[post] > born[item_of[post]] else 0
        )
    if len(own):
        place = lookup(pulse.items, item_of[own[0]]).age
    for at, item in enumerate(items):
        record, standing = records[at], lookup(pulse.items, item)
        record.youth = 1 / standing.age if standing.age else 0
        record.stir = 1 / standing.idle if standing.idle else 0
        record.heat, record.heat_now = standing.heat, standing.heat_now
        record.born_lately = _nearness(pulse.now - born[item])
        record.new_to_user = born[item] > history.last > -np.inf
        record.next_to_last = 1 / (1 + abs(standing.age - place)) if place and standing.age else 0
        record.user_present, record.user_quick = present, quick
        record.user_place = 1 / place if place else 0


def _describe(context: ItemContext, items: Ints, records: Array) -> None:
    posts = context.posts
    _date(items, records, context.pulse, context.library.stream.born, posts.time, posts.item, context.history)


SIGNAL = Signal(
    [
        Column("youth", 1000, 0, NEW),
        Column("born_lately", 1000),
        Column("new_to_user", 1),
        Column("stir", 1000, 0, ACTIVE),
        Column("heat", 2, 0, ACTIVE),
        Column("heat_now", 5, 0, ACTIVE),
        Column("next_to_last", 30),  # how near it is, by age, to the item that the user saved last
        Column("user_place", 300),  # that item's youth
        Column("user_present", 1000),  # how lately the user posted
        Column("user_quick", 5),  # how new the user's latest items were when they saved them
    ],
    describe=_describe,
)
