"""The answers of this package, ready to be written as JSON. The client imports them, so nothing numeric is loaded."""

from typing import Literal

from typing_extensions import TypedDict

from tagwise.core.blend.reasons import Reason
from tagwise.core.model.granularity import Granularity

Period = Literal["day", "week", "month", "quarter", "year"]


class TagUse(TypedDict):
    tag: str
    posts: int


class TagPage(TypedDict):
    tags: list[TagUse]
    total: int
    next: int | None


class RelatedTag(TagUse):
    score: float
    reason: Reason


class RelatedTags(TypedDict):
    posts: int
    sampled: int | None
    tags: list[RelatedTag]


class Duplicates(TypedDict):
    tags: list[TagUse]
    into: str
    reason: Reason


class DuplicatePage(TypedDict):
    groups: list[Duplicates]
    total: int
    next: int | None


class Rule(TypedDict):
    antecedent: list[str]
    consequent: str
    confidence: float
    posts: int


class RulePage(TypedDict):
    rules: list[Rule]
    next: int | None
    granularity: Granularity
    stereotype: int | None
    stereotypes: int
    model: int | None


class UserSummary(TypedDict):
    user: str
    posts: int
    tag_count: int
    granularity: Granularity


class UserPage(TypedDict):
    users: list[UserSummary]
    total: int
    next: int | None


class Thresholds(TypedDict):
    stereotype: int
    individual: int


class NextLevel(TypedDict):
    granularity: Granularity
    remaining: int


class Group(TypedDict):
    id: int
    tags: list[str]


class Interest(TypedDict):
    tag: str
    weight: float


class Series(TypedDict):
    tag: str
    posts: list[int]


class Timeline(TypedDict):
    period: Period
    starts: list[str]
    posts: list[int]
    series: list[Series]


class Profile(UserSummary):
    private_posts: int
    distinct_tags: int
    thresholds: Thresholds
    next_level: NextLevel | None
    stereotype: Group | None
    community: Group | None
    top_tags: list[TagUse]
    recent_interests: list[Interest]
    timeline: Timeline | None
    rules: list[Rule]
    model: int | None
