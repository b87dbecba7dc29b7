"""Where a connector keeps one user's posts and its own memory: the local database, or a running service."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from tagwise.core.tags.queries import TagSuggestion
from tagwise.records import PostWrite
from tagwise.replies import ConnectorPass, ConnectorRun

Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Wishes:
    """Which tags the user wants."""

    min_score: float = 0.5
    n: int = 5
    deny: Sequence[str] = ()
    own_only: bool = False
    new_tags: bool = False


class Store(Protocol):
    def start(self, host: str, url: str, *, create: bool, anew: bool) -> ConnectorPass:
        """Take the connector's lease, and return its memory."""

    def save(self, memory: Mapping[str, str | None], run: ConnectorRun | None = None) -> None: ...

    def write(self, changes: Sequence[PostWrite]) -> None: ...

    def delete(self, item: str, modified: float) -> None: ...

    def tagged_items(self) -> dict[str, bool]:
        """Whether each post that has tags is private."""

    def prepare(self) -> None:
        """Return once the model has learned what was written, and the texts have their vectors."""

    def propose(self, asked: Sequence[PostWrite], wishes: Wishes, *, spaces: bool) -> dict[str, list[TagSuggestion]]:
        """Tags by item, the best first."""

    def close(self) -> None: ...
