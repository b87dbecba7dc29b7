"""A limit on the requests of user-bound keys, which browsers hold and so anybody may read."""

import asyncio
from collections import OrderedDict
from weakref import WeakValueDictionary

BURST_SECONDS = 4
BYTES_A_TOKEN = 4096
WEIGHT_A_TOKEN = 100
_MOST_USERS = 50_000


class Throttle:
    """A token bucket for each user, kept as the moment at which it will be full again."""

    def __init__(self, rate: float) -> None:
        self._interval = 1 / rate if rate else 0.0
        self._full_at: OrderedDict[str, float] = OrderedDict()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def turn(self, user: str) -> asyncio.Lock:
        """A burst is admitted before its cost is known, so a user's large writes run one at a time."""
        return self._turns.setdefault(user, asyncio.Lock())

    def admit(self, user: str, now: float) -> float:
        """Take one token and return 0, or return the seconds until there is one."""
        wait = self._full_at.get(user, now) - now - BURST_SECONDS
        if wait > 0:
            return wait
        self.charge(user, now, 1)
        return 0.0

    def charge(self, user: str, now: float, tokens: int) -> None:
        """Take tokens even into debt, so that a large batch runs and its sender then waits."""
        self._full_at[user] = max(self._full_at.pop(user, now), now) + tokens * self._interval
        if len(self._full_at) > _MOST_USERS:
            self._full_at.popitem(last=False)
