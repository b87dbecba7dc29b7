"""Karakeep's export and the bookmarks of its API."""

from collections.abc import Set

from tagwise.formats.tools.tool import Bookmark, Record, Tool, made_up_id, paragraphs, split_by, text_at


def bookmark(record: Record) -> Bookmark:
    text, title, time = text_at(record, "content.text"), text_at(record, "title"), text_at(record, "createdAt")
    # Pictures saved at one moment differ only in their file.
    content = text or title or text_at(record, "content.assetId")
    return Bookmark(
        text_at(record, "content.url") or made_up_id("karakeep", time, content),
        *split_by(record.get("tags"), lambda tag: tag.get("attachedBy") == "ai"),
        time=time,
        title=title or text_at(record, "content.title", "content.fileName"),
        text=paragraphs(text or text_at(record, "content.description"), text_at(record, "note")),
    )


def _wrote(keys: Set[str]) -> bool:
    # A picture is exported with a null content.
    pictures = keys >= {"content", "note", "archived"} and not keys & {"url", "item"}
    return "createdAt" in keys and bool(keys & {"content.type", "content.url"} or pictures)


def _note(keys: Set[str]) -> str | None:
    if "id" in keys:
        return None
    return (
        "Karakeep's export does not say which tags its AI added, so all count as a person's. "
        "Its API marks them, and `tagwise connect karakeep` reads that."
    )


TOOL = Tool("Karakeep", _wrote, bookmark, note=_note)
