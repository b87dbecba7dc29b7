"""Tag merges. They are aliases that apply when posts are loaded, so posts keep their tags as typed."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from tagwise.records import Merge
from tagwise.storage import dialects, names
from tagwise.storage.revisions import Write
from tagwise.storage.schema import entry_tags, merged_tags, merges, posts, spellings, taggings, tags

_ALIASES = (
    sa.select(merges.c.id, merges.c.created_at, merged_tags.c.tag_id.label("merged"), tags.c.name)
    .add_columns(merges.c.spelling_id, spellings.c.tag_id, spellings.c.text)
    .join_from(merged_tags, merges, merges.c.id == merged_tags.c.merge_id)
    .join(tags, tags.c.id == merged_tags.c.tag_id)
    .join(spellings, spellings.c.id == merges.c.spelling_id)
    .order_by(merges.c.id)
)


class Alias(NamedTuple):
    """A merged tag's name, and the spelling and tag that it now stands for."""

    name: str
    spelling: int
    tag: int


def read_merges(connection: sa.Connection) -> list[Merge]:
    merged: dict[tuple[int, str, float], list[str]] = defaultdict(list)
    for row in connection.execute(_ALIASES):
        merged[row.id, row.text, row.created_at].append(row.name)
    return [Merge(id, tuple(sorted(sources)), into, at) for (id, into, at), sources in merged.items()]


def read_aliases(connection: sa.Connection) -> dict[int, Alias]:
    """By merged tag id, each followed to the end of its chain of merges."""
    steps = {row.merged: Alias(row.name, row.spelling_id, row.tag_id) for row in connection.execute(_ALIASES)}
    aliases = {}
    for tag, first in steps.items():
        last = first
        while last.tag in steps:
            last = steps[last.tag]
        aliases[tag] = last._replace(name=first.name)
    return aliases


def unused(connection: sa.Connection, folded: Sequence[str]) -> list[str]:
    """Those of these tags that nothing has. A spelling is stored only while something uses it."""
    spelled = sa.exists().where(spellings.c.tag_id == tags.c.id)
    used = set(
        connection.scalars(sa.select(tags.c.name).where(dialects.among(connection, tags.c.name, folded), spelled))
    )
    return [tag for tag in folded if tag not in used]


def add_merge(write: Write, folded: Sequence[str], into: str) -> Merge:
    connection = write.connection
    merge = Merge(write.take_ids("merge"), tuple(sorted(folded)), into, dialects.now(connection))
    spelling = names.intern_spellings(write, [into])[into]
    merged = names.intern_tags(write, folded).values()
    connection.execute(merges.insert().values(id=merge.id, spelling_id=spelling, created_at=merge.created_at))
    dialects.bulk_insert(connection, merged_tags, [(tag, merge.id) for tag in merged])
    _announce(write, merged)
    return merge


def delete_merge(write: Write, id: int) -> bool:
    connection = write.connection
    spelling = connection.scalar(merges.delete().filter_by(id=id).returning(merges.c.spelling_id))
    if spelling is None:
        return False
    freed = connection.scalars(merged_tags.delete().filter_by(merge_id=id).returning(merged_tags.c.tag_id)).all()
    _announce(write, freed)
    names.forget_unused_spellings(connection, [spelling])
    names.forget_unused_tags(connection, freed)
    return True


def used_by(connection: sa.Connection, user: int) -> set[int]:
    """The tags of a user's posts that a merge names."""
    named = {tag for row in connection.execute(_ALIASES) for tag in (row.merged, row.tag_id)}
    theirs = _tags_in_use(connection, named).join(posts, posts.c.id == taggings.c.post_id)
    return set(connection.scalars(theirs.where(posts.c.user_id == user))) if named else set()


def forget_tags(write: Write, tag_ids: set[int]) -> None:
    """Take these tags out of merges, but for those that a post or an entry still has, or that such a tag leads to."""
    if not tag_ids:
        return
    connection = write.connection
    rows = connection.execute(_ALIASES).all()
    steps = {row.merged: row.tag_id for row in rows}
    live = set(connection.scalars(_tags_in_use(connection, {*steps, *tag_ids})))
    in_entries = sa.exists().where(entry_tags.c.spelling_id == spellings.c.id)
    named = dialects.among(connection, spellings.c.tag_id, {*steps, *tag_ids})
    live.update(connection.scalars(sa.select(spellings.c.tag_id).where(named, in_entries)))
    while reached := {steps[tag] for tag in live & steps.keys()} - live:
        live |= reached
    gone = tag_ids - live
    if dropped := [row.merged for row in rows if row.merged in gone or row.tag_id in gone]:
        connection.execute(merged_tags.delete().where(dialects.among(connection, merged_tags.c.tag_id, dropped)))
        emptied = merges.delete().where(merges.c.id.not_in(sa.select(merged_tags.c.merge_id)))
        names.forget_unused_spellings(connection, connection.scalars(emptied.returning(merges.c.spelling_id)).all())
        names.forget_unused_tags(connection, dropped)
        _announce(write, ())


def _tags_in_use(connection: sa.Connection, tag_ids: Collection[int]) -> sa.Select[Any]:
    used = sa.select(spellings.c.tag_id).distinct().join(taggings, taggings.c.spelling_id == spellings.c.id)
    return used.where(dialects.among(connection, spellings.c.tag_id, tag_ids))


def _announce(write: Write, tag_ids: Collection[int]) -> None:
    """Have followers compare the merges with their own, and count these tags' posts towards the next training."""
    connection = write.connection
    uses = sa.select(sa.func.count()).join_from(taggings, spellings, spellings.c.id == taggings.c.spelling_id)
    write.state["changed_posts"] += connection.scalar(
        uses.where(dialects.among(connection, spellings.c.tag_id, tag_ids))
    )
    write.log("merge", [0])
