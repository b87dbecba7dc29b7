"""Pinboard's JSON, and the attributes of its XML."""

from collections.abc import Set

from tagwise.formats.tools.tool import Bookmark, Record, Tool, flag_at, tag_names, text_at


def bookmark(record: Record) -> Bookmark:
    shared = flag_at(record, "shared")
    return Bookmark(
        text_at(record, "href"),
        tag_names(record.get("tags", record.get("tag")), separator=None),
        time=text_at(record, "time"),
        private=None if shared is None else not shared,
        title=text_at(record, "description"),
        text=text_at(record, "extended"),
    )


def _wrote(keys: Set[str]) -> bool:
    return keys >= {"href", "description"} and bool(keys & {"tags", "tag"} and keys & {"extended", "toread", "hash"})


TOOL = Tool("Pinboard", _wrote, bookmark, hides_dotted_tags=True)
