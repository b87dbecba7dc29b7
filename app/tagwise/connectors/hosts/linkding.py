"""linkding. Its `modified_since` misses deletions and renamed tags, so every pass reads everything."""

import re
from collections.abc import Iterator, Sequence

from tagwise.connectors.hosts.host import Bookmark, Host, Record, incomplete
from tagwise.connectors.secret import for_header
from tagwise.formats.tools import tool

PAGE = 2000


class Linkding(Host):
    TAG = re.compile(r"[^\s,]{1,64}")

    def authorize(self, token: str) -> str:
        return f"Token {for_header(token)}"

    def read(self) -> Iterator[Record]:
        for path in ("api/bookmarks/", "api/bookmarks/archived/"):
            found, total = self._list(path, PAGE)
            if len(found) < total:
                # Bookmarks of one date have no fixed order, so they can slip between two pages.
                found, total = self._list(path, total + PAGE)
            if len(found) < total:
                raise incomplete(len(found), total)
            yield from found.values()

    def _list(self, path: str, limit: int) -> tuple[dict[int, Record], int]:
        """`next` is not followed. Behind a proxy it often names another origin."""
        found: dict[int, Record] = {}
        offset = 0
        while True:
            page, before = self.session.get(path, limit=limit, offset=offset, sort="added_asc"), len(found)
            found |= {record["id"]: record for record in page["results"]}
            offset += len(page["results"])
            if offset >= page["count"] or len(found) == before:
                return found, page["count"]

    def fetch(self, id: str) -> Record | None:
        record: Record | None = self.session.find(f"api/bookmarks/{id}/")
        return record

    def parse(self, record: Record) -> Bookmark:
        description = record.get("description") or record.get("website_description")
        read = tool.Bookmark(
            item=record["url"],
            tags=record["tag_names"],
            time=record.get("date_added"),
            private=not record.get("shared"),
            title=record.get("title") or record.get("website_title"),
            text="\n".join(filter(None, [description, record.get("notes")])),
        )
        return Bookmark.of(record["id"], read, record.get("date_modified"))

    def add_tags(self, record: Record, tags: Sequence[str]) -> None:
        self._set_tags(record, [*record["tag_names"], *tags])

    def remove_tags(self, record: Record, tags: Sequence[str]) -> None:
        self._set_tags(record, [tag for tag in record["tag_names"] if tag not in tags])

    def _set_tags(self, record: Record, tags: list[str]) -> None:
        self.session.send("PATCH", f"api/bookmarks/{record['id']}/", json={"tag_names": tags})
