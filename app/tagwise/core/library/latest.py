"""The latest entries of a list in order of time, kept exact under live changes at a bounded cost."""

import numpy as np

from tagwise.core.library.pool import grown
from tagwise.core.numeric.arrays import Doubles, Ints, Longs
from tagwise.core.numeric.compiling import kernel

DEPTH = 32_768
"""How far back the latest can be read."""
BY_ID: Longs = np.zeros(0, np.int64)


@kernel
def _place(ids: Ints, size: int, id: int, time: Doubles, order: Longs) -> int:
    low, high = 0, size
    while low < high:
        middle = (low + high) >> 1
        other = ids[middle]
        tie = order[other] < order[id] if len(order) else other < id
        before = time[other] < time[id] or (time[other] == time[id] and tie)
        low, high = (middle + 1, high) if before else (low, middle)
    return low


class Latest:
    """The end of a long list in order of time, and then of `order` or else of id. Older entries are left out."""

    def __init__(self, ids: Ints) -> None:
        """From the whole list, in order."""
        self._ids, self._size = ids[-2 * DEPTH :].copy(), min(len(ids), 2 * DEPTH)
        self._cut = len(ids) > self._size

    @staticmethod
    def sorted(ids: Ints, time: Doubles, order: Longs) -> Ints:
        """Enough of a list's end to start from, in order. `time` and `order` go with `ids`."""
        kept = min(len(ids), 2 * DEPTH + 1)
        late = np.flatnonzero(time >= np.partition(time, -kept)[-kept]) if kept else ids
        return ids[late[np.lexsort((order[late], time[late]))]]

    @property
    def ids(self) -> Ints:
        return self._ids[max(0, self._size - DEPTH) : self._size]

    @property
    def exhausted(self) -> bool:
        """Whether so many have gone that some of those left out are needed again."""
        return self._cut and self._size < DEPTH

    def link(self, id: int, time: Doubles, order: Longs, step: int) -> None:
        """Insert an entry with a step of 1, or take it out with -1."""
        size = self._size
        at = _place(self._ids, size, id, time, order)
        if step > 0 and (at or not self._cut):
            ids = self._ids = grown(self._ids, size + 1)
            ids[at + 1 : size + 1] = ids[at:size]
            ids[at], self._size = id, size + 1
            if size >= 3 * DEPTH:
                self._ids, self._size, self._cut = ids[DEPTH:].copy(), self._size - DEPTH, True
        elif step < 0 and at < size and self._ids[at] == id:
            self._ids[at : size - 1] = self._ids[at + 1 : size]
            self._size -= 1
