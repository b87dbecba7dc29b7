"""What a follower reads to take up a merge or its undo: the posts and entries whose tags now stand for others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sqlalchemy as sa

from tagwise.core.library.retagging import Taggings
from tagwise.storage.dialects import among, among_few
from tagwise.storage.merges import Alias, read_aliases
from tagwise.storage.revisions import read_state
from tagwise.storage.scanning import read_integers
from tagwise.storage.schema import entry_tags, spellings, taggings


@dataclass(frozen=True)
class Retagging:
    aliases: dict[int, Alias]
    spellings: Sequence[tuple[int, int, str]]
    """The (id, tag id, text) of those that the follower may lack."""
    of_posts: Taggings
    of_entries: Taggings


def read_retagging(connection: sa.Connection, held: dict[int, Alias]) -> Retagging:
    """`held` are the aliases that the follower has applied."""
    aliases = read_aliases(connection)
    changed = {tag for tag in held.keys() | aliases.keys() if held.get(tag) != aliases.get(tag)}
    named = changed | aliases.keys() | {alias.tag for alias in aliases.values()}
    rows = connection.execute(sa.select(spellings).where(among(connection, spellings.c.tag_id, named))).all()
    standing_for = np.arange(read_state(connection).next_spelling)
    for id, tag, _ in rows:
        if tag in aliases:
            standing_for[id] = aliases[tag].spelling
    moved = [id for id, tag, _ in rows if tag in changed]

    def all_tags(owner: sa.Column[int], counted: Any = True) -> Taggings:
        spelling = owner.table.c.spelling_id
        holders = sa.select(owner).where(among(connection, spelling, moved)).correlate(None)
        wanted = sa.and_(among_few(connection, owner, holders), counted)
        owners, spelled = read_integers(connection, owner, spelling, where=wanted)
        return Taggings(owners, standing_for[spelled])

    live = [(id, tag, text) for id, tag, text in rows if tag not in aliases]
    return Retagging(aliases, live, all_tags(taggings.c.post_id, ~taggings.c.machine), all_tags(entry_tags.c.item_id))
