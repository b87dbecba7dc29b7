"""Merging tags, and undoing a merge."""

from collections.abc import Sequence
from dataclasses import replace

from tagwise import limits
from tagwise.core.text.folding import fold
from tagwise.errors import Conflict, Invalid, NotFound
from tagwise.records import Merge, check_count, clean_tags, is_id
from tagwise.storage import merges
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing


def merge_tags(db: Database, tags: Sequence[str], into: str) -> Merge:
    """Count `tags` as `into`, in stored posts and in later ones. One must be in use, and the rest may come."""
    check_count(tags, "tags", limits.MAX_TAGS_PER_MERGE)
    if not (target := clean_tags([into], "into")):
        raise Invalid("must not be blank", "into")
    if not (sources := [fold(tag) for tag in clean_tags(tags, without=target)]):
        raise Invalid("must name a tag other than `into`", "tags")
    with writing(db) as write:
        merged = {tag: merge for merge in merges.read_merges(write.connection) for tag in merge.tags}
        for tag in sources:
            if earlier := merged.get(tag):
                raise Conflict(f"{tag!r} is already merged into {earlier.into!r}. Undo merge {earlier.id} first.")
        step = fold(into)
        while earlier := merged.get(step):
            step = fold(earlier.into)
            if step in sources:
                raise Conflict(f"{into!r} is itself merged into {earlier.into!r}. Undo merge {earlier.id} first.")
        if (unused := merges.unused(write.connection, sources)) == sources:
            raise NotFound(f"There is no tag {' or '.join(map(repr, sources[:5]))} to merge. Nothing was changed.")
        return replace(merges.add_merge(write, sources, target[0]), unused=tuple(unused))


def list_merges(db: Database) -> list[Merge]:
    with db.snapshot() as connection:
        return merges.read_merges(connection)


def undo_merge(db: Database, id: int) -> None:
    with writing(db) as write:
        if not (is_id(id) and merges.delete_merge(write, id)):
            raise NotFound(f"There is no merge {id}.")
