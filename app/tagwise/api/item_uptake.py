"""Whether recommended items are then opened or saved: each user's recent recommendations wait here."""

from array import array
from collections import OrderedDict
from collections.abc import Iterable
from typing import NamedTuple

WAIT_SECONDS = 24 * 3600
MOST_USERS = 5000
MOST_ITEMS = 500
"""Of one user. The longest ago recommended go first."""


class _Waiting(NamedTuple):
    since: float
    items: "array[int]"
    """Hashes, so that no text is kept."""
    counted: set[tuple[int, str]]


class ItemUptake:
    def __init__(self) -> None:
        self._waiting: OrderedDict[int, _Waiting] = OrderedDict()

    def recommended(self, user: str, items: Iterable[str], now: float) -> None:
        key, hashes = hash(user), array("q", map(hash, items))
        waiting = self._waiting.pop(key, None)
        if waiting is None or now - waiting.since > WAIT_SECONDS:
            self._waiting[key] = _Waiting(now, hashes, set())
            if len(self._waiting) > MOST_USERS:
                self._waiting.popitem(last=False)
        else:
            kept = hashes + waiting.items[: max(0, MOST_ITEMS - len(hashes))]
            self._waiting[key] = _Waiting(now, kept, waiting.counted if len(waiting.counted) < MOST_ITEMS else set())

    def taken_up(self, user: str, item: str, outcome: str, now: float) -> bool:
        """Whether the item was recommended to the user lately, and has not had this outcome yet."""
        waiting, event = self._waiting.get(hash(user)), (hash(item), outcome)
        if waiting is None or now - waiting.since > WAIT_SECONDS or event in waiting.counted:
            return False
        if event[0] in waiting.items:
            waiting.counted.add(event)
        return event in waiting.counted
