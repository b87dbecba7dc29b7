"""Whether suggested tags are then used: recent suggestions wait here for their user's post."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence

from tagwise.core.text.folding import fold

WAIT_SECONDS = 3600
MOST_WAITING = 10_000
MOST_TAGS = 20


class Uptake:
    def __init__(self) -> None:
        # Keyed by a hash of the user and item, so that long ids take no room.
        self._waiting: OrderedDict[int, tuple[float, list[str]]] = OrderedDict()

    def suggested(self, user: str, item: str | None, tags: list[str], now: float) -> None:
        """A form asks again as tags are chosen, so later suggestions join the earlier ones."""
        key = hash((user, item))
        tags = self._take(key, now) + tags
        self._waiting[key] = now, tags if len(tags) <= MOST_TAGS else list(dict.fromkeys(tags))[:MOST_TAGS]
        if len(self._waiting) > MOST_WAITING:
            self._waiting.popitem(last=False)

    def posted(self, user: str, item: str, tags: Sequence[str], now: float) -> tuple[int, int]:
        """How many of the tags suggested for this post it used, and how many it did not.

        Suggestions made for no item in particular count towards the user's next post.
        """
        suggested = _folded(self._take(hash((user, item)), now) + self._take(hash((user, None)), now))
        used = len(suggested & _folded(tags)) if suggested else 0
        return used, len(suggested) - used

    def _take(self, key: int, now: float) -> list[str]:
        since, tags = self._waiting.pop(key, (now, []))
        return tags if now - since <= WAIT_SECONDS else []


def _folded(tags: Iterable[str]) -> set[str]:
    return set(map(fold, tags))
