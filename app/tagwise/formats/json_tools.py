"""The JSON exports whose keys do not mean what they would in any other table."""

import hashlib
from collections.abc import Callable, Set
from dataclasses import dataclass

from tagwise.formats.json_values import Record


@dataclass(frozen=True)
class Tool:
    name: str
    fields: tuple[str, ...]
    fields_of: Callable[[Record], Record]
    tag_separator: str | None = None


def _by_keys(name: str, tag_separator: str | None = None, **keys: str) -> Tool:
    return Tool(
        name, tuple(keys), lambda record: {field: record.get(key) for field, key in keys.items()}, tag_separator
    )


def _karakeep(record: Record) -> Record:
    text, title, time = record.get("content.text"), record.get("title"), record.get("createdAt")
    # A note or a picture has no address. Its id comes from what it holds, so that a second import finds it again.
    digest = hashlib.sha256(ascii((time, text or title)).encode()).hexdigest()[:16]
    return {
        "item": record.get("content.url") or f"karakeep:{digest}",
        "tags": record.get("tags"),
        "time": time,
        "title": title or record.get("content.title"),
        "text": text or record.get("content.description"),
        "note": record.get("note"),
    }


_PINBOARD = _by_keys(
    "Pinboard JSON", " ", item="href", tags="tags", time="time", public="shared", title="description", text="extended"
)
_DELICIOUS = _by_keys(
    "Delicious JSON",
    owner="owner",
    item="url",
    tags="tags",
    time="created",
    private="private",
    title="title",
    text="description",
)
_KARAKEEP = Tool("Karakeep JSON", ("item", "tags", "time", "title", "text", "note"), _karakeep)


def recognise(keys: Set[str]) -> Tool | None:
    if "user" in keys:
        return None
    if keys >= {"href", "description", "tags"} and keys & {"extended", "toread", "hash"}:
        return _PINBOARD
    if keys >= {"url", "owner", "others", "created"}:
        return _DELICIOUS
    if "createdAt" in keys and keys & {"content.type", "content.url"}:
        return _KARAKEEP
    return None
