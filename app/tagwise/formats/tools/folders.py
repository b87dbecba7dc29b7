"""A browser's tree of bookmarks."""

from collections.abc import Callable, Iterator

from tagwise import limits
from tagwise.formats.tools.tool import Record, objects_at


def leaves(node: Record, name_of: Callable[[Record], str | None], path: tuple[str, ...] = ()) -> Iterator[Record]:
    """The nodes that are no folders, each with the names of the folders between it and `node` as `folder`."""
    if len(path) > limits.MAX_FOLDER_DEPTH:
        raise ValueError(f"folders are nested more than {limits.MAX_FOLDER_DEPTH} deep")
    for child in objects_at(node, "children"):
        if "children" in child:
            yield from leaves(child, name_of, (*path, name_of(child) or ""))
        else:
            yield {**child, "folder": list(path)}
