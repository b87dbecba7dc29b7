"""What a pass did."""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tagwise.connectors.precision import Forecast
from tagwise.core.tags.queries import TagSuggestion
from tagwise.replies import ConnectorMode, ConnectorRun


@dataclass
class Outcome:
    mode: ConnectorMode
    min_score: float
    started_at: float = field(default_factory=time.time)
    whole: bool = True
    """False for a pass over the bookmarks that a webhook named."""
    bookmarks: int = 0
    skipped: int = 0
    taken: int = 0
    """Addresses that another of the user's connectors mirrors."""
    deleted: int = 0
    untagged: int = 0
    held_out: int = 0
    mirrored: set[str] = field(default_factory=set)
    tagged: list[tuple[str, list[TagSuggestion]]] = field(default_factory=list)
    """Items with the tags that they got, or in a preview would get."""
    cleared: list[tuple[str, list[str]]] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    forecasts: dict[float, Forecast] = field(default_factory=dict)
    error: str | None = None

    @property
    def precision(self) -> float | None:
        return self.forecasts[self.min_score].precision if self.forecasts else None

    def as_run(self) -> ConnectorRun:
        return {
            "state": "failed" if self.error else "succeeded",
            "mode": self.mode,
            "started_at": _iso(self.started_at),
            "finished_at": _iso(time.time()),
            "error": self.error,
            "bookmarks": self.bookmarks,
            "mirrored": len(self.mirrored),
            "deleted": self.deleted,
            "skipped": self.skipped + len(self.refusals),
            "untagged": self.untagged,
            "tagged": len(self.tagged) + len(self.cleared),
            "min_score": self.min_score,
            "precision": self.precision,
            "held_out": self.held_out,
        }


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
