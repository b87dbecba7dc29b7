"""What the texts of posts, catalogue entries and tag names mean: one vector each, which a service supplies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagwise.core.library.pool import grown
from tagwise.core.library.recent_vectors import RecentVectors
from tagwise.core.numeric.arrays import Array, Ints, Longs
from tagwise.core.text.embeddings import NO_VECTOR, SPREAD, Embeddings, Vector, signs_of
from tagwise.core.text.passages import Page

POST, ITEM, TAG = KINDS = range(3)
NONE = -1
"""The row of a subject that has no vector. One that is waiting for its vector has a lower number still."""
MAX_FRESH = 2000
"""When more subjects than this have changed, the others wait their turn with the backlog."""


class Wanted(NamedTuple):
    """Subjects of one kind that are waiting. A ticket is void once its subject has changed again."""

    kind: int
    ids: Ints
    tickets: Ints


class Vectors:
    """With a width of 0 there is no encoder, and nothing has or waits for a vector."""

    def __init__(self, width: int = 0, spread: float = SPREAD) -> None:
        self.width = width
        self.embeddings = Embeddings(
            np.zeros((0, width), np.int8), np.zeros((0, width // 64), np.int64), SPREAD / spread
        )
        self.rows: list[Ints] = [np.zeros(0, np.int32) for _ in KINDS]
        """For each kind, each subject's row of `embeddings`. Ids past the end have none."""
        self.digests: Longs = np.zeros(0, np.int64)
        """The digest of the page that each row was made from."""
        self.fresh: set[tuple[int, int]] = set()
        """The kinds and ids that have begun to wait since a service last emptied this."""
        self.unsaved: set[tuple[int, int]] = set()
        """Those whose vector the database may lack."""
        self.overflowed = False
        """Whether some are waiting that `fresh` had no room for."""
        self.recent = RecentVectors()
        self._used = 0
        self._free: list[int] = []
        self._ticket = NONE - 1

    def __len__(self) -> int:
        return self._used - len(self._free)

    def row(self, kind: int, id: int) -> int:
        rows = self.rows[kind]
        return rows.item(id) if 0 <= id < len(rows) else NONE

    def at(self, row: int) -> Vector:
        """A row's vector, which is empty for a negative row."""
        return self.embeddings.values[row] if row >= 0 else NO_VECTOR

    def of(self, kind: int, id: int) -> Vector:
        return self.at(self.row(kind, id))

    def note(self, kind: int, id: int, page: Page) -> None:
        """A subject has been written with these words. It keeps its vector only if they are the same as before."""
        if not self.width:
            return
        if (row := self.row(kind, id)) >= 0 and self.digests.item(row) == page.digest:
            self.unsaved.add((kind, id))
            return
        self.drop(kind, id)
        if page.title or page.text:
            self.rows[kind] = grown(self.rows[kind], id + 1, NONE)
            self._ticket = self._ticket - 1 if self._ticket > -(2**31) else NONE - 1
            self.rows[kind][id] = self._ticket
            if len(self.fresh) < MAX_FRESH:
                self.fresh.add((kind, id))
            else:
                self.overflowed = True

    def drop(self, kind: int, id: int) -> None:
        if (row := self.row(kind, id)) != NONE:
            self.rows[kind][id] = NONE
            if row >= 0:
                self.recent.forget(self.digests.item(row))
                self.embeddings.values[row] = self.embeddings.signs[row] = self.digests[row] = 0
                self._free.append(row)

    def want(self, kind: int, ids: Array) -> None:
        """Have many subjects wait, none of which has a vector."""
        self.rows[kind] = grown(self.rows[kind], int(ids.max(initial=-1)) + 1, NONE)
        self.rows[kind][ids] = self._ticket

    def waiting(self, kind: int, among: Sequence[int] | Ints | None = None) -> Wanted:
        """The newest first, unless `among` gives an order."""
        rows = self.rows[kind]
        ids = np.flatnonzero(rows < NONE)[::-1] if among is None else np.asarray(among, np.int64)
        ids = ids[ids < len(rows)]
        waiting = ids[rows[ids] < NONE].astype(np.int32)
        return Wanted(kind, waiting, rows[waiting])

    def count_waiting(self) -> int:
        return sum(int(np.count_nonzero(rows < NONE)) for rows in self.rows)

    def reserve(self, more: int) -> None:
        values, signs, stretch = self.embeddings
        size = len(self) + more
        self.embeddings = Embeddings(grown(values, size), grown(signs, size), stretch)
        self.digests = grown(self.digests, size)

    def supply(self, wanted: Wanted, digests: Longs, values: Array) -> None:
        """Give waiting subjects their vectors. A negative digest says that one has no words after all."""
        rows = self.rows[wanted.kind]
        due = rows[wanted.ids] == wanted.tickets
        rows[wanted.ids[due]] = NONE
        due &= digests >= 0
        count = int(due.sum())
        self.reserve(count)
        taken = [self._free.pop() for _ in range(min(count, len(self._free)))]
        added = count - len(taken)
        taken += range(self._used, self._used + added)
        self._used += added
        self.embeddings.values[taken], self.embeddings.signs[taken] = values[due], signs_of(values[due])
        self.digests[taken], rows[wanted.ids[due]] = digests[due], taken
