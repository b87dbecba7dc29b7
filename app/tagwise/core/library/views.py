"""What each user was lately shown, and what they opened. Only that user's own recommendations read it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagwise.core.library.pool import Pool
from tagwise.core.numeric.arrays import Longs

OPENED = 0
"""In place of the number of times that an item was shown."""
SHOWN_SECONDS, OPENED_SECONDS = 7 * 86400, 90 * 86400
"""How long a view is kept."""
MICROS = 1_000_000


class Seen(NamedTuple):
    """One user's views, in order of page."""

    pages: Longs
    """The pages' codes, so that a view needs no stored item and covers every variant."""
    expires: Longs
    """In microseconds since 1970."""
    shown: Longs


class Views:
    def __init__(self) -> None:
        self._pool = Pool(np.int64)

    def __getitem__(self, user: int) -> Seen | None:
        row = self._pool[user]
        return Seen(*row.reshape(3, -1)) if len(row) else None

    def put(self, user: int, views: Sequence[Sequence[int]] | Longs) -> None:
        """Replace a user's views with these rows of (page, expires, shown)."""
        rows = np.array(views, np.int64).reshape(-1, 3)
        self._pool[user] = rows[np.argsort(rows[:, 0])].T.ravel()

    def clear(self, user: int) -> None:
        self._pool.clear(user)
