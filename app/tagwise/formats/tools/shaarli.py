"""The links of Shaarli's API."""

from tagwise.formats.tools.tool import Bookmark, Record, Tool, flag_at, tag_names, text_at
from tagwise.records import is_dotted


def bookmark(record: Record) -> Bookmark:
    tags = tag_names(record.get("tags"), separator=None)
    return Bookmark(
        text_at(record, "url"),
        tags,
        time=text_at(record, "created"),
        private=any(map(is_dotted, tags)) or flag_at(record, "private"),
        title=text_at(record, "title"),
        text=text_at(record, "description"),
    )


TOOL = Tool("Shaarli", lambda keys: keys >= {"url", "shorturl", "tags"}, bookmark, hides_dotted_tags=True)
