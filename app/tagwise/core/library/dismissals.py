"""What each user does not want to be recommended. Dismissing one address dismisses its page."""

import numpy as np

from tagwise.core.library.pages import Pages
from tagwise.core.library.pool import Pool
from tagwise.core.numeric.arrays import Ints, Longs


class Dismissals:
    def __init__(self, pages: Pages, pairs: Longs) -> None:
        """A pair packs a user above an address."""
        pairs = np.unique(pairs)
        self._pages, self._addresses = pages, Pool.of(np.bincount(pairs >> 32), pairs.astype(np.int32))

    def __getitem__(self, user: int) -> Ints:
        addresses = self._addresses[user]
        return self._pages.page_of[addresses] if len(addresses) else addresses

    def put(self, user: int, address: int, dismissed: bool) -> None:
        self._addresses[user] = (np.union1d if dismissed else np.setdiff1d)(self._addresses[user], [address])

    def clear(self, user: int) -> None:
        self._addresses.clear(user)
