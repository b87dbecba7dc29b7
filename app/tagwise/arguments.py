"""What the client's methods take."""

from datetime import datetime
from typing import Literal, Required, TypedDict

Moment = datetime | float | str
"""A datetime without a time zone counts as UTC."""


class Prediction(TypedDict, total=False):
    item: str | None
    title: str | None
    text: str | None
    tags: list[str]
    n: int
    at: Moment
    strategy: Literal["blend", "rules"]
    prefix: str | None
    allow: list[str] | None
    deny: list[str]
    own_only: bool
    min_score: float
    spaces: bool
    new_tags: bool


class Listing(TypedDict, total=False):
    n: int
    offset: int
    require_tags: list[str]
    exclude_tags: list[str]
    exclude_items: list[str]
    include_items: list[str]
    since: Moment


class Selection(Listing, total=False):
    diversity: float


class Ranking(Selection, total=False):
    strategy: Literal["blend", "recency"]
    alpha: float


class Paging(TypedDict, total=False):
    n: int
    offset: int


class PostDetails(TypedDict, total=False):
    timestamp: Moment | None
    title: str | None
    text: str | None
    private: bool
    machine_tags: list[str]
    modified: Moment


class PostWrite(PostDetails, total=False):
    item: Required[str]
    tags: list[str]


class UserPostWrite(PostWrite):
    user: str


class Entry(TypedDict, total=False):
    item: Required[str]
    title: str | None
    text: str | None
    tags: list[str] | None
    timestamp: Moment | None


class Page(TypedDict, total=False):
    item: Required[str]
    title: str | None
    text: str | None


class Proposing(TypedDict, total=False):
    n: int
    min_score: float
    deny: list[str]
    own_only: bool
    new_tags: bool
    spaces: bool
