"""Firefox's backup of its bookmarks."""

from collections.abc import Iterable

from tagwise.formats.tools.folders import leaves
from tagwise.formats.tools.tool import Bookmark, Record, Tool, objects_at, tag_names, text_at


def bookmark(record: Record) -> Bookmark:
    descriptions = [
        note for note in objects_at(record, "annos") if note.get("name") == "bookmarkProperties/description"
    ]
    return Bookmark(
        text_at(record, "uri"),
        tag_names(record.get("tags")),
        time=text_at(record, "dateAdded"),
        title=text_at(record, "title"),
        text=text_at(descriptions[0], "value") if descriptions else None,
        folder=tag_names(record.get("folder")),
    )


def _unpack(document: Record) -> Iterable[Record] | None:
    if document.get("type") != "text/x-moz-place-container":
        return None
    # Old backups list each tag as a folder that holds its bookmarks again.
    tags: dict[str | None, list[str]] = {}
    for root in objects_at(document, "children"):
        for node in leaves(root, lambda folder: text_at(folder, "title")) if root.get("root") == "tagsFolder" else ():
            tags.setdefault(text_at(node, "uri"), []).extend(node["folder"])
    roots = [root for root in objects_at(document, "children") if root.get("root") != "tagsFolder"]
    nodes = leaves({"children": roots}, lambda folder: None if "root" in folder else text_at(folder, "title"))
    # Separators have no address, and `place:` is one of Firefox's own saved searches.
    links = (node for node in nodes if not (text_at(node, "uri") or "place:").startswith("place:"))
    return ({"tags": tags.get(text_at(link, "uri"), []), **link} for link in links)


TOOL = Tool("Firefox", lambda keys: False, bookmark, _unpack)
