"""Plain records that pass between the layers, and the checks on what may be stored. Times are Unix seconds."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tagwise import limits
from tagwise.core.text.folding import fold
from tagwise.errors import Invalid, TooLarge

CLAIM = "@"
"""Begins a key of a connector's memory that only one of a user's connectors may hold."""
UNDATED = -math.inf
EARLIEST, LATEST = -62_135_596_800, 253_402_300_799
"""The years 1 to 9999, which ISO 8601 can write."""

Scope = Literal["read", "write", "admin"]
SCOPES: tuple[Scope, ...] = ("read", "write", "admin")
JobKind = Literal["train", "import"]
JobState = Literal["queued", "running", "succeeded", "failed"]

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Post:
    user: str
    item: str
    tags: tuple[str, ...] = ()
    time: float | None = None
    title: str | None = None
    text: str | None = None
    private: bool = False
    machine_tags: tuple[str, ...] = ()
    modified: float | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class PostWrite:
    """None keeps the stored value. An empty title or text clears it, and a time of UNDATED clears the time."""

    item: str
    tags: Sequence[str] | None = None
    time: float | None = None
    title: str | None = None
    text: str | None = None
    private: bool | None = None
    machine_tags: Sequence[str] | None = None
    modified: float | None = None
    """When the change was made at the host. Without it, the change counts as made now."""


@dataclass(frozen=True, slots=True)
class Deletion:
    item: str
    modified: float | None = None


@dataclass(frozen=True, slots=True)
class Deleted:
    deleted: bool
    ignored: bool = False
    """Whether it lost to a newer change."""
    post: Post | None = None
    """The post that stays, if it lost."""

    def __bool__(self) -> bool:
        return self.deleted


@dataclass(slots=True)
class Written:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    deleted: int = 0
    posts: list[Post] = field(default_factory=list)
    deleted_items: list[str] = field(default_factory=list)
    ignored: int = 0
    ignored_items: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Page:
    posts: list[Post]
    next: str | None


@dataclass(frozen=True, slots=True)
class CatalogueEntry:
    """None keeps the stored value, and an empty string clears it."""

    item: str
    title: str | None = None
    text: str | None = None
    tags: Sequence[str] | None = None
    time: float | None = None


@dataclass(frozen=True, slots=True)
class Item:
    item: str
    title: str | None
    text: str | None
    catalogued: bool
    hidden: bool
    tags: tuple[str, ...] = ()
    time: float | None = None


@dataclass(frozen=True, slots=True)
class Merge:
    id: int
    tags: tuple[str, ...]
    into: str
    created_at: float
    unused: tuple[str, ...] = field(default=(), compare=False)
    """Of a merge that has just been made, the tags that nothing has yet."""


@dataclass(frozen=True, slots=True)
class Key:
    id: int
    scope: Scope
    user: str | None
    label: str | None
    created_at: float
    expires_at: float | None

    def allows(self, scope: Scope) -> bool:
        return SCOPES.index(self.scope) >= SCOPES.index(scope)


@dataclass(frozen=True, slots=True)
class ModelInfo:
    id: int
    active: bool
    available: bool
    """Whether it can be served: it has not been pruned, and this release reads its format."""
    created_at: float
    activated_at: float
    summary: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    kind: JobKind
    state: JobState
    stage: str | None
    progress: float
    error: str | None
    result: dict[str, Any] | None
    attempts: int
    created_at: float
    started_at: float | None
    finished_at: float | None


def check_text(text: str, field: str, limit: int) -> str:
    """Refuse what PostgreSQL cannot store on SQLite too, so that data can move between the two."""
    if len(text) > limit:
        raise TooLarge(f"is longer than {limit:,} characters", field)
    if _UNSTORABLE.search(text):
        raise Invalid("holds a NUL character or a lone surrogate", field)
    return text


def check_user(user: str, field: str = "user") -> str:
    if user in ("", ".", ".."):
        raise Invalid("must not be empty, '.' or '..'", field)
    return check_text(user, field, limits.MAX_USER_LENGTH)


def check_item(item: str, field: str = "item") -> str:
    if not item:
        raise Invalid("must not be empty", field)
    check_text(item, field, limits.MAX_ITEM_LENGTH)
    if not item.isascii() and len(item.encode()) > limits.MAX_ITEM_BYTES:
        raise TooLarge(f"is longer than {limits.MAX_ITEM_BYTES:,} bytes", field)
    return item


def check_words(title: str | None, text: str | None) -> None:
    check_text(title or "", "title", limits.MAX_TITLE_LENGTH)
    check_text(text or "", "text", limits.MAX_TEXT_LENGTH)


def check_time(time: float, field: str = "timestamp") -> float:
    if not EARLIEST <= time <= LATEST:
        raise Invalid("must lie in the years 1 to 9999", field)
    return time


def check_count(things: Collection[object], field: str, limit: int) -> None:
    if len(things) > limit:
        raise TooLarge(f"has more than {limit:,} entries", field)


def clean_tags(tags: Sequence[str], field: str = "tags", without: Iterable[str] = ()) -> tuple[str, ...]:
    """Tags as typed and in order, trimmed, with no blanks. Of two spellings of one tag the first stays."""
    check_count(tags, field, limits.MAX_TAGS_PER_POST)
    spellings: dict[str, str] = {}
    for tag in tags:
        spellings.setdefault(fold(check_text(tag.strip(), field, limits.MAX_TAG_LENGTH)), tag.strip())
    dropped = {"", *map(fold, without)}
    return tuple(spelling for name, spelling in spellings.items() if name not in dropped)


def is_dotted(tag: str) -> bool:
    """Whether Pinboard and Shaarli would show this tag to its owner alone. Anywhere else, `.net` is an ordinary tag."""
    return tag.startswith(".")


def to_micros(time: float | None) -> int | None:
    return None if time is None or time == UNDATED else round(time * 1_000_000)


def from_micros(micros: int | None) -> float | None:
    return None if micros is None else micros / 1_000_000


def is_id(number: int) -> bool:
    """Whether an id column could hold this number. The databases raise errors on others."""
    return 0 <= number < 2**31
