"""What all requests share until the site's stream next changes."""

import math
from typing import NamedTuple

from tagwise.core.blend.board import clear
from tagwise.core.items import newcomers, pulse
from tagwise.core.items.scratch import Scratch
from tagwise.core.library.history import CLOCK_SLACK
from tagwise.core.library.library import Library
from tagwise.core.library.timelines import first_from
from tagwise.core.model.served import ServedModel
from tagwise.core.numeric.arrays import Doubles, Ints


class Present(NamedTuple):
    pulse: pulse.Pulse
    newcomers: newcomers.Newcomers


class Watch:
    def __init__(self, library: Library, model: ServedModel, scratch: Scratch) -> None:
        self._library, self._model, self._scratch = library, model, scratch
        self._version, self._holds_for = -1, (0.0, 0.0)

    def at(self, now: float) -> Present:
        """What is dated after `now` has not happened, and is neither new nor recent."""
        stream, limit = self._library.stream, now + CLOCK_SLACK
        if stream.version != self._version or not self._holds_for[0] < limit <= self._holds_for[1]:
            items, *by_items = _until(stream.items, stream.born, limit)
            posts, *by_posts = _until(stream.posts, self._library.posts.time, limit)
            self._version, self._present = stream.version, self._look(items, posts)
            self._holds_for = max(by_items[0], by_posts[0]), min(by_items[1], by_posts[1])
        return self._present

    def _look(self, items: Ints, posts: Ints) -> Present:
        library, scratch, size = self._library, self._scratch, len(self._library.catalogue.listed)
        counts = scratch.zeros("accounts", len(library.shared_posts))
        board = scratch.board("pulse", size, pulse.ITEMS + pulse.POSTS, pulse.COLUMNS)
        rows = scratch.board("newcomers", size, newcomers.MOST, ["row"])
        clear(board)
        clear(rows)
        return Present(
            pulse.take_pulse(board, items, posts, library, counts),
            newcomers.find_newcomers(rows, items, library, self._model, counts),
        )


def _until(ids: Ints, time: Doubles, limit: float) -> tuple[Ints, float, float]:
    """Those before a limit, and the times on either side of it."""
    end = first_from(ids, 0, len(ids), time, limit)
    return ids[:end], time.item(ids[end - 1]) if end else -math.inf, time.item(ids[end]) if end < len(ids) else math.inf
