"""Shaarli. The token is its API secret, which signs a short-lived JSON Web Token and is never sent itself."""

import base64
import hmac
import re
import time
from collections.abc import Iterator, Sequence
from functools import cached_property

from tagwise.connectors.hosts.host import Bookmark, Host, Record
from tagwise.formats.tools import shaarli

# Shaarli takes a token that was issued in the last nine minutes by its own clock, and none from the future.
BACKDATED_SECONDS = 120


class Shaarli(Host):
    TAG = re.compile(r"[^-].*")

    def authorize(self, token: str) -> str:
        claims = f'{{"iat":{int(time.time()) - BACKDATED_SECONDS}}}'
        signed = _encode(b'{"typ":"JWT","alg":"HS512"}') + "." + _encode(claims.encode())
        return f"Bearer {signed}.{_encode(hmac.digest(token.encode(), signed.encode(), 'sha512'))}"

    @cached_property
    def _separator(self) -> str:
        return str(self.session.get("api/v1/info")["settings"].get("tags_separator") or " ")

    def can_hold(self, tag: str) -> bool:
        return super().can_hold(tag) and self._separator not in tag

    def read(self) -> Iterator[Record]:
        # It loads its whole data file for any request, so one page costs the least.
        yield from self.session.get("api/v1/links", limit="all")

    def fetch(self, id: str) -> Record | None:
        record: Record | None = self.session.find(f"api/v1/links/{id}")
        return record

    def parse(self, record: Record) -> Bookmark:
        return Bookmark.of(record["id"], shaarli.bookmark(record), record.get("updated"))

    def add_tags(self, record: Record, tags: Sequence[str]) -> None:
        self._set_tags(record, [*record["tags"], *tags])

    def remove_tags(self, record: Record, tags: Sequence[str]) -> None:
        self._set_tags(record, [tag for tag in record["tags"] if tag not in tags])

    def _set_tags(self, record: Record, tags: list[str]) -> None:
        """A field that is left out is reset, `private` among them."""
        link = {field: record[field] for field in ("url", "title", "description", "private")}
        # A note's address is stored relative and listed absolute. Sent back absolute, it would become a link.
        if record["url"].endswith((f"/shaare/{record['shorturl']}", f"/?{record['shorturl']}")):
            link["url"] = ""
        self.session.send("PUT", f"api/v1/links/{record['id']}", json={**link, "tags": tags})


def _encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()
