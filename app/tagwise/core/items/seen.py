"""A user's views, as a request reads them."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.history import History
from tagwise.core.library.library import Library
from tagwise.core.library.views import MICROS, OPENED, SHOWN_SECONDS
from tagwise.core.numeric.arrays import NO_IDS, NO_WEIGHTS, Floats, Ints

_HALF_LIFE = 86400
_INTERESTS, _EVERY = 8, 3


class Seen(NamedTuple):
    opened: Ints
    """The latest first."""
    shown: Ints
    """Rising."""
    weariness: Floats
    """For each of `shown`: how often it was, halved for each day since the last time."""


NOTHING = Seen(NO_IDS, NO_IDS, NO_WEIGHTS)


def seen_by(library: Library, user: int, now: float) -> Seen:
    if (views := library.views[user]) is None:
        return NOTHING
    items, left = library.items.with_codes(views.pages), views.expires / MICROS - now
    live = (items >= 0) & (left > 0)
    opened, shown = np.flatnonzero(live & (views.shown == OPENED)), np.flatnonzero(live & (views.shown != OPENED))
    shown = shown[np.argsort(items[shown])]
    weariness = views.shown[shown] * 0.5 ** (np.maximum(SHOWN_SECONDS - left[shown], 0) / _HALF_LIFE)
    return Seen(items[opened[np.argsort(-left[opened], kind="stable")]], items[shown], weariness.astype(np.float32))


def with_opened(history: History, library: Library, opened: Ints) -> History:
    """The latest public items that were opened join the user's own as a weak interest: one behind every three."""
    public = library.are_public(opened)
    opened = opened[public & ~np.isin(opened, history.items)][:_INTERESTS]
    places = np.minimum(_EVERY * np.arange(1, len(opened) + 1), len(history.items))
    return history._replace(items=np.insert(history.items, places, opened))
