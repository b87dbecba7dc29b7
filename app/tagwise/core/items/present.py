"""What all requests share until the site's stream next changes."""

from typing import NamedTuple

from tagwise.core.blend.board import clear
from tagwise.core.items import newcomers, pulse
from tagwise.core.items.scratch import Scratch
from tagwise.core.library.library import Library
from tagwise.core.library.timelines import first_from
from tagwise.core.model.served import ServedModel
from tagwise.core.numeric.arrays import Doubles, Ints

_CLOCK_SLACK = 15 * 3600


class Present(NamedTuple):
    pulse: pulse.Pulse
    newcomers: newcomers.Newcomers


class Watch:
    def __init__(self, library: Library, model: ServedModel, scratch: Scratch) -> None:
        self._library, self._model, self._scratch = library, model, scratch
        self._state: tuple[int, int, int] | None = None
        self._version, self._latest = -1, 0.0

    def at(self, now: float) -> Present:
        """What is dated after `now` has not happened, and is neither new nor recent."""
        library, stream, limit = self._library, self._library.stream, now + _CLOCK_SLACK
        if stream.version != self._version or limit < self._latest:
            items, posts, time = stream.items, stream.posts, library.posts.time
            self._version = stream.version
            self._latest = max([-float("inf"), *stream.born[items[-1:]].tolist(), *time[posts[-1:]].tolist()])
            items, posts = _until(items, stream.born, limit), _until(posts, time, limit)
            if len(items) < len(stream.items) or len(posts) < len(stream.posts):
                self._latest = float("inf")
            if self._state != (state := (stream.version, len(items), len(posts))):
                self._state, self._present = state, self._look(items, posts)
        return self._present

    def _look(self, items: Ints, posts: Ints) -> Present:
        library, scratch, size = self._library, self._scratch, len(self._library.catalogue.listed)
        counts = scratch.board("accounts", len(library.shared_posts), 0, ["unused"]).slot
        board = scratch.board("pulse", size, pulse.ITEMS + pulse.POSTS, pulse.COLUMNS)
        rows = scratch.board("newcomers", size, newcomers.MOST, ["row"])
        clear(board)
        clear(rows)
        return Present(
            pulse.take_pulse(board, items, posts, library, counts),
            newcomers.find_newcomers(rows, items, library, self._model, counts),
        )


def _until(ids: Ints, time: Doubles, limit: float) -> Ints:
    return ids[: first_from(ids, 0, len(ids), time, limit)]
