"""The file `Bookmarks` in the profile of Chrome, Edge and their relatives."""

from collections.abc import Iterable

from tagwise.formats.tools.folders import leaves
from tagwise.formats.tools.tool import Bookmark, Record, Tool, tag_names, text_at

_MICROSECONDS_1601_TO_1970 = 11_644_473_600_000_000


def bookmark(record: Record) -> Bookmark:
    added = text_at(record, "date_added")
    if added and added.isdecimal() and int(added):
        added = str((int(added) - _MICROSECONDS_1601_TO_1970) / 1e6)
    return Bookmark(
        text_at(record, "url"), time=added, title=text_at(record, "name"), folder=tag_names(record.get("folder"))
    )


def _unpack(document: Record) -> Iterable[Record] | None:
    roots = document.get("roots")
    if not isinstance(roots, dict) or "bookmark_bar" not in roots:
        return None
    # Opera and Vivaldi keep deleted bookmarks in the file.
    kept = [root for name, root in roots.items() if isinstance(root, dict) and name != "trash"]
    nodes = (node for root in kept for node in leaves(root, lambda folder: text_at(folder, "name")))
    return (node for node in nodes if node.get("type") != "folder")


TOOL = Tool("Chrome", lambda keys: False, bookmark, _unpack)
