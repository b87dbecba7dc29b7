"""Delicious's JSON export."""

from tagwise.formats.tools.tool import Bookmark, Record, Tool, flag_at, tag_names, text_at


def bookmark(record: Record) -> Bookmark:
    return Bookmark(
        text_at(record, "url"),
        tag_names(record.get("tags")),
        time=text_at(record, "created"),
        private=flag_at(record, "private"),
        title=text_at(record, "title"),
        text=text_at(record, "description"),
        owner=text_at(record, "owner"),
    )


TOOL = Tool("Delicious", lambda keys: keys >= {"url", "owner", "others", "created"}, bookmark)
