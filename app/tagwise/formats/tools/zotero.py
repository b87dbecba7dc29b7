"""Zotero's CSV."""

from tagwise.formats.markup import plain_text
from tagwise.formats.tools.tool import Bookmark, Record, Tool, paragraphs, tag_names, text_at


def bookmark(row: Record) -> Bookmark:
    doi, key = text_at(row, "doi"), text_at(row, "itemtype") and text_at(row, "key")
    if doi and doi.startswith("10."):
        doi = f"https://doi.org/{doi}"
    return Bookmark(
        text_at(row, "url") or doi or (key and f"zotero:{key}"),
        tag_names(row.get("manualtags"), "; "),
        tag_names(row.get("automatictags"), "; "),
        time=text_at(row, "dateadded"),
        title=text_at(row, "title"),
        text=paragraphs(text_at(row, "abstractnote"), plain_text(text_at(row, "notes"))),
    )


TOOL = Tool("Zotero", lambda names: names >= {"key", "itemtype", "manualtags"}, bookmark)
