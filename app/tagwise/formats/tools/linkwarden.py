"""Linkwarden's backup, which nests links in collections, and the links of its API."""

from collections.abc import Iterable, Set

from tagwise import limits
from tagwise.formats.tools.tool import (
    Bookmark,
    Record,
    Tool,
    flag_at,
    made_up_id,
    objects_at,
    split_by,
    tag_names,
    text_at,
)


def bookmark(record: Record) -> Bookmark:
    # The mark is on the tag, for all its links. On a link that the AI never saw, a person added the tag.
    seen_by_ai = flag_at(record, "aiTagged") is not False
    public, title = flag_at(record, "collection.isPublic"), text_at(record, "name")
    return Bookmark(
        text_at(record, "url") or made_up_id("linkwarden", text_at(record, "id"), text_at(record, "createdAt")),
        *split_by(record.get("tags"), lambda tag: seen_by_ai and bool(flag_at(tag, "aiGenerated"))),
        time=text_at(record, "importDate", "createdAt"),
        private=None if public is None else not public,
        title=title,
        text=text_at(record, "description", "metaDescription"),
        folder=[
            name
            for name in tag_names(record.get("folder") or [text_at(record, "collection.name")])
            if name != "Unorganized"  # Linkwarden's name for no collection.
        ],
    )


def _unpack(document: Record) -> Iterable[Record] | None:
    collections = objects_at(document, "collections")
    if "pinnedLinks" not in document and not any("links" in collection for collection in collections):
        return None
    by_id = {text_at(collection, "id"): collection for collection in collections}
    return (
        {**link, "collection": {"isPublic": collection.get("isPublic")}, "folder": _path(collection, by_id)}
        for collection in collections
        for link in objects_at(collection, "links")
    )


def _path(collection: Record, by_id: dict[str | None, Record]) -> list[str | None]:
    names = [text_at(collection, "name")]
    while (parent := text_at(collection, "parentId")) and parent in by_id and len(names) < limits.MAX_FOLDER_DEPTH:
        collection = by_id[parent]
        names.append(text_at(collection, "name"))
    return names[::-1]


def _wrote(keys: Set[str]) -> bool:
    return keys >= {"collectionId", "url", "name", "type"}


TOOL = Tool("Linkwarden", _wrote, bookmark, _unpack)
