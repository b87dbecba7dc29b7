"""Karakeep. It records who attached each tag, and ours are attached as an AI's."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from tagwise.connectors.hosts.host import Bookmark, Host, Record, by_cursor
from tagwise.formats.tools import karakeep

PAGE = 100


class Karakeep(Host):
    TAG = re.compile(r"[^#].*")
    WEBHOOK_ID = "bookmarkId"

    def read(self) -> Iterator[Record]:
        return by_cursor(self._page)

    def _page(self, **cursor: str) -> tuple[list[Record], str | None]:
        page = self.session.get("api/v1/bookmarks", limit=PAGE, includeContent="false", **cursor)
        return page["bookmarks"], page["nextCursor"]

    def fetch(self, id: str) -> Record | None:
        record: Record | None = self.session.find(_path(id), includeContent="false")
        return record

    def parse(self, record: Record) -> Bookmark:
        read = karakeep.bookmark(record)
        loading = not read.title and record["content"].get("crawlStatus") == "pending"
        return Bookmark.of(record["id"], read, record.get("modifiedAt"), loading)

    def add_tags(self, record: Record, tags: Sequence[str]) -> None:
        attached = [{"tagName": tag, "attachedBy": "ai"} for tag in tags]
        self.session.send("POST", f"{_path(record['id'])}/tags", json={"tags": attached})

    def remove_tags(self, record: Record, tags: Sequence[str]) -> None:
        detached = [{"tagId": tag["id"]} for tag in record["tags"] if tag["name"] in tags]
        self.session.send("DELETE", f"{_path(record['id'])}/tags", json={"tags": detached})


def _path(id: str) -> str:
    return f"api/v1/bookmarks/{quote(id, safe='')}"
