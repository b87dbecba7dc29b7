"""wallabag's JSON exports since version 1, the entries of its API, and its CSV."""

from collections.abc import Set
from datetime import datetime

from tagwise.formats.markup import plain_text
from tagwise.formats.tools.tool import Bookmark, Record, Tool, flag_at, tag_names, text_at


def bookmark(record: Record) -> Bookmark:
    return Bookmark(
        text_at(record, "url"),
        tag_names(record.get("tags")),
        time=text_at(record, "created_at"),
        # `is_public` says only that there is a secret link to the article, which publishes nothing.
        private=True if flag_at(record, "is_public") is False else None,
        title=text_at(record, "title"),
        text=plain_text(text_at(record, "content")),
    )


def _wrote(keys: Set[str]) -> bool:
    marks = {"is_archived", "is_starred"}, {"is_read", "is_fav"}, {"reading_time", "domain_name"}
    return "url" in keys and any(keys >= pair for pair in marks)


def _row(row: Record) -> Bookmark:
    created = text_at(row, "creationdate")
    try:
        created = datetime.strptime(created or "", "%d/%m/%Y %H:%M:%S").isoformat()
    except ValueError:
        created = created or None  # A spreadsheet has rewritten it.
    return bookmark({**row, "created_at": created})


TOOL = Tool("wallabag", _wrote, bookmark)
TABLE_TOOL = Tool("wallabag", lambda names: names >= {"url", "content", "tags", "mimetype", "creationdate"}, _row)
