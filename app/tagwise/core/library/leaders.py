"""The most used tags or items, kept exact under live changes without sorting them all each time."""

import numpy as np

from tagwise.core.numeric.arrays import Array, Ints


class Leaders:
    def __init__(self, size: int) -> None:
        self._size = size
        self._ids: Ints | None = None
        self._members: set[int] = set()
        self._bar = 0

    def of(self, counts: Array, codes: Array) -> Ints:
        """The ids of the highest counts, in order of their codes. Among equal counts the lowest codes get in."""
        if self._ids is None:
            used = np.flatnonzero(counts)
            self._bar = int(np.partition(counts[used], -self._size)[-self._size]) if len(used) >= self._size else 0
            ids, tied = used[counts[used] > self._bar], used[counts[used] == self._bar]
            if len(tied):
                places = self._size - len(ids)
                ids = np.append(ids, tied[np.argpartition(codes[tied], places - 1)[:places]])
            self._ids = ids[np.argsort(codes[ids])].astype(np.int32)
            self._members = set(self._ids.tolist())
        return self._ids

    def changed(self, id: int, count: int, step: int) -> None:
        if step < 0 if id in self._members else (step > 0 and count >= self._bar):
            self._ids = None
