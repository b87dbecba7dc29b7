"""A request for tags by name, and its answer, which is ready to be written as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from typing_extensions import TypedDict

from tagwise.core.blend.reasons import Reason
from tagwise.core.model.granularity import Granularity


@dataclass(slots=True)
class TagQuery:
    user: str
    at: float
    item: str | None = None
    title: str | None = None
    text: str | None = None
    tags: Sequence[str] = ()
    n: int = 5
    strategy: Literal["blend", "rules"] = "blend"
    prefix: str | None = None
    allow: Sequence[str] | None = None
    deny: Sequence[str] = ()
    own_only: bool = False
    min_score: float = 0.0
    spaces: bool = True
    """False for a site whose tags cannot hold spaces."""


class TagSuggestion(TypedDict):
    tag: str
    score: float
    reason: Reason


class TagAnswer(TypedDict):
    tags: list[TagSuggestion]
    granularity: Granularity
    model: int | None
