"""Linkwarden. Its lists include other people's shared collections, whose tags are theirs, so those are left out."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from tagwise.connectors.hosts.host import Bookmark, Host, Record, by_cursor
from tagwise.connectors.hosts.session import Unauthorized
from tagwise.formats.tools import linkwarden


class Linkwarden(Host):
    TAG = re.compile(r".{1,50}")

    @cached_property
    def _user(self) -> int:
        return int(self.session.get("api/v1/users/me")["response"]["id"])

    def read(self) -> Iterator[Record]:
        return filter(self._is_own, by_cursor(self._page))

    def _page(self, **cursor: int) -> tuple[list[Record], int | None]:
        page = self.session.get("api/v1/search", sort=0, **cursor)["data"]
        return page["links"], page["nextCursor"]

    def _is_own(self, record: Record) -> bool:
        return bool(record["collection"]["ownerId"] == self._user)

    def fetch(self, id: str) -> Record | None:
        try:
            answer = self.session.find(f"api/v1/links/{id}")
        except Unauthorized as refusal:
            # A deleted link gets the same status as a wrong token.
            if b"Collection is not accessible" not in refusal.body:
                raise
            return None
        record: Record | None = answer and answer["response"]
        return record if record and self._is_own(record) else None

    def parse(self, record: Record) -> Bookmark:
        return Bookmark.of(record["id"], linkwarden.bookmark(record), record.get("updatedAt"))

    def add_tags(self, record: Record, tags: Sequence[str]) -> None:
        self._update(record, tags, replace=False)

    def remove_tags(self, record: Record, tags: Sequence[str]) -> None:
        self._update(record, [tag["name"] for tag in record["tags"] if tag["name"] not in tags], replace=True)

    def _update(self, record: Record, tags: Sequence[str], *, replace: bool) -> None:
        """The route for many links can add tags. The one for a single link replaces them, and blanks other fields."""
        link = {field: value for field, value in record.items() if field not in ("pinnedBy", "textContent")}
        change = {"links": [link], "removePreviousTags": replace, "newData": {"tags": [{"name": tag} for tag in tags]}}
        self.session.send("PUT", "api/v1/links", json=change)
