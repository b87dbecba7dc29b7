"""wallabag. Its access tokens last an hour, so the token may instead be the JSON with which to ask for them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import orjson

from tagwise.connectors.hosts.host import Bookmark, Host, Record, incomplete
from tagwise.connectors.hosts.session import HostError, Refused
from tagwise.connectors.secret import Secret
from tagwise.errors import Invalid
from tagwise.formats.tools import wallabag

PAGE = 100
SIGN_IN = ("client_id", "client_secret", "username", "password")


class Wallabag(Host):
    TAG = re.compile(r"[^,]+")

    def __init__(self, url: str, token: Secret) -> None:
        super().__init__(url, token)
        # Whole articles are most of a read, so a later pass asks only for those whose entry has changed.
        self._texts: dict[int, tuple[str, str]] = {}

    def authorize(self, token: str) -> str:
        if not token.startswith("{"):
            return super().authorize(token)
        try:
            form = {field: orjson.loads(token)[field] for field in SIGN_IN}
        except (orjson.JSONDecodeError, KeyError):
            raise Invalid(f"wallabag's token must be a JSON object with {', '.join(SIGN_IN)}.") from None
        try:
            granted = self.session.exchange("POST", "oauth/v2/token", data={"grant_type": "password", **form})
        except Refused as refusal:
            raise HostError(f"wallabag refused to sign in ({refusal.status}). Check {', '.join(SIGN_IN)}.") from None
        return super().authorize(granted["access_token"])

    def read(self) -> Iterator[Record]:
        detail = "metadata" if self._texts else "full"
        ids: set[int] = set()
        for number in count(1):
            page = self.session.get("api/entries.json", order="asc", perPage=PAGE, page=number, detail=detail)
            before = len(ids)
            for entry in page["_embedded"]["items"]:
                ids.add(entry["id"])
                if detail == "full" or self._text_of(entry) is not None:
                    yield entry
                elif whole := self.fetch(entry["id"]):
                    yield whole
            if number >= page["pages"] or len(ids) == before:
                break
        if len(ids) < page["total"]:
            raise incomplete(len(ids), page["total"])

    def _text_of(self, entry: Record) -> str | None:
        version, text = self._texts.get(entry["id"], (None, None))
        return text if version == entry["updated_at"] else None

    def fetch(self, id: str) -> Record | None:
        record: Record | None = self.session.find(f"api/entries/{id}.json")
        return record

    def parse(self, record: Record) -> Bookmark:
        bookmark = Bookmark.of(record["id"], wallabag.bookmark(record), record["updated_at"])
        if record.get("content") is None and (text := self._text_of(record)) is not None:
            return replace(bookmark, text=text)
        self._texts[record["id"]] = record["updated_at"], bookmark.text
        return bookmark

    def add_tags(self, record: Record, tags: Sequence[str]) -> None:
        self.session.send("POST", f"api/entries/{record['id']}/tags.json", json={"tags": ",".join(tags)})

    def remove_tags(self, record: Record, tags: Sequence[str]) -> None:
        for tag in record["tags"]:
            if tag["label"] in tags:
                self.session.send("DELETE", f"api/entries/{record['id']}/tags/{tag['id']}.json")
