"""Requests for items by name, and their answer, which is ready to be written as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from typing_extensions import TypedDict

from tagwise.core.blend.reasons import Reason
from tagwise.core.model.granularity import Granularity

if TYPE_CHECKING:
    from tagwise.core.text.embeddings import Vector


@dataclass(slots=True)
class ItemFilter:
    require_tags: Sequence[str] = ()
    exclude_tags: Sequence[str] = ()
    exclude_items: Sequence[str] = ()
    include_items: Sequence[str] | None = None
    since: float | None = None


@dataclass(slots=True)
class ItemQuery:
    user: str | None
    """None for a visitor, who is described by `items` and `tags`."""
    now: float
    """Only tells which dates lie in the future. Recency counts from the data's own times."""
    n: int = 70
    offset: int = 0
    strategy: Literal["blend", "recency"] = "blend"
    alpha: float | None = None
    diversity: float = 0.0
    items: Sequence[str] = ()
    tags: Sequence[str] = ()
    only: ItemFilter | None = None


@dataclass(slots=True)
class SimilarQuery:
    item: str | None
    """None for a draft, which the last four fields describe."""
    user: str | None = None
    """The asker, whose private posts count too."""
    own_only: bool = False
    """Search the asker's own library."""
    n: int = 20
    offset: int = 0
    only: ItemFilter | None = None
    title: str | None = None
    text: str | None = None
    tags: Sequence[str] = ()
    vector: "Vector | None" = None


@dataclass(slots=True)
class AudienceQuery:
    item: str
    now: float
    n: int = 20


class Reader(TypedDict):
    user: str
    score: float
    reason: Reason


class Audience(TypedDict):
    users: list[Reader]
    model: int | None


class ItemSuggestion(TypedDict):
    item: str
    title: str | None
    score: float
    reason: Reason


class ItemAnswer(TypedDict):
    items: list[ItemSuggestion]
    granularity: Granularity
    model: int | None
