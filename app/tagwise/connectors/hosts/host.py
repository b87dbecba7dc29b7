"""What a connector needs of a bookmark manager."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from tagwise.connectors.hosts.session import HostError, Session
from tagwise.connectors.secret import Secret, for_header
from tagwise.formats.tools import tool

Record = dict[str, Any]
"""A bookmark as the host's API gives it."""


@dataclass(frozen=True, slots=True)
class Bookmark:
    id: str
    item: str
    tags: tuple[str, ...]
    machine_tags: tuple[str, ...]
    """Those that the host marks as an AI's."""
    time: float | None
    title: str
    text: str
    private: bool
    version: str | None
    """Whatever the host changes when the bookmark is saved. It is only compared."""
    loading: bool
    """Whether the host is still fetching the page's title."""

    @property
    def all_tags(self) -> tuple[str, ...]:
        return self.tags + self.machine_tags

    @classmethod
    def of(cls, id: object, read: tool.Bookmark, version: str | None, loading: bool = False) -> Self:
        post = read.post_write()
        return cls(
            str(id),
            post.item,
            tuple(post.tags or ()),
            tuple(post.machine_tags or ()),
            post.time,
            post.title or "",
            post.text or "",
            post.private is not False,
            version,
            loading,
        )


class Host(ABC):
    TAG: ClassVar[re.Pattern[str]]
    """The tags that the host stores as they are, apart from case."""
    WEBHOOK_ID: ClassVar[str | None] = None
    """For a host that has webhooks, the field of an event that holds the bookmark's id."""

    def __init__(self, url: str, token: Secret) -> None:
        self.session = Session(url, token, self.authorize)

    def authorize(self, token: str) -> str:
        return f"Bearer {for_header(token)}"

    def can_hold(self, tag: str) -> bool:
        return bool(self.TAG.fullmatch(tag))

    @abstractmethod
    def read(self) -> Iterator[Record]:
        """All of the user's bookmarks, archived ones included."""

    @abstractmethod
    def fetch(self, id: str) -> Record | None:
        """One bookmark as it is now, or None if the host says that the user has no such bookmark."""

    @abstractmethod
    def parse(self, record: Record) -> Bookmark: ...

    @abstractmethod
    def add_tags(self, record: Record, tags: Sequence[str]) -> None:
        """The record was fetched a moment ago, and nothing else of it may change."""

    @abstractmethod
    def remove_tags(self, record: Record, tags: Sequence[str]) -> None:
        """The tags are spelt as the record has them."""


def by_cursor(page: Callable[..., tuple[list[Record], str | int | None]]) -> Iterator[Record]:
    """The records of every page. `page` takes the query, and gives its records and the next cursor."""
    records, cursor = page()
    yield from records
    seen = set()
    while cursor is not None:
        if cursor in seen:
            raise HostError("The host sends the same page again and again.")
        seen.add(cursor)
        records, cursor = page(cursor=cursor)
        yield from records


@contextmanager
def expecting(host: Host) -> Iterator[None]:
    """Report JSON of another shape as the host's fault."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        name = type(host).__name__
        raise HostError(f"{host.session.url} does not answer as {name}'s API does ({type(error).__name__}).") from None


def incomplete(read: int, total: int) -> HostError:
    return HostError(f"The host counts {total:,} bookmarks but listed {read:,}, so nothing was changed.")
