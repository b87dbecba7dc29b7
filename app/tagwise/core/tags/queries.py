"""A request for tags by name, and its answer, which is ready to be written as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NotRequired

from typing_extensions import TypedDict

from tagwise.core.blend.reasons import Reason
from tagwise.core.model.granularity import Granularity
from tagwise.core.text.passages import Page

if TYPE_CHECKING:  # The client reads these shapes, and must not need numpy.
    from tagwise.core.tags.new.features import NewTag
    from tagwise.core.text.embeddings import Vector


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
    new_tags: bool = False
    vector: "Vector | None" = None
    """What the title and text mean, from the service that has the encoder. It has taken out any placeholders."""
    shortlist: "Sequence[NewTag] | None" = None
    """The likeliest new tags with their vectors, from the same service."""
    barred: Sequence[int] = ()
    """The skeleton codes of more tags to deny, which a service has worked out ahead."""

    @property
    def page(self) -> Page:
        return Page(self.title, self.item, self.text)


class TagSuggestion(TypedDict):
    tag: str
    score: float
    reason: Reason
    new: NotRequired[bool]


class TagAnswer(TypedDict):
    tags: list[TagSuggestion]
    granularity: Granularity
    model: int | None
