"""Streaming the stored posts into a library."""

import numpy as np
import sqlalchemy as sa

from tagwise.core.library.builder import LibraryBuilder
from tagwise.core.library.corpus import UNDATED
from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Doubles, Longs
from tagwise.storage.merges import Alias
from tagwise.storage.revisions import read_state
from tagwise.storage.scanning import scan_integers, scan_rows
from tagwise.storage.schema import dismissals, entry_tags, items, posts, spellings, taggings, users, views

_NO_TIME = -(2**62)
_VIEWERS_AT_ONCE = 200


def fill(connection: sa.Connection, builder: LibraryBuilder, aliases: dict[int, Alias]) -> None:
    """Hand the builder everything that a snapshot holds, with merges applied and machine tags left out."""
    for columns in scan_rows(connection, sa.select(users).order_by(users.c.id)):
        builder.add_users(*columns)
    entries = sa.select(*items.c["id", "name", "title", "text", "catalogued", "hidden"], _dated(items.c.time))
    for *columns, micros in scan_rows(connection, entries):
        builder.add_items(*columns, times=_seconds(np.array(micros)))  # type: ignore[misc]
    standing_for = _add_spellings(connection, builder, aliases)

    time, private = _dated(posts.c.time), sa.cast(posts.c.private, sa.Integer)
    for ids, user, item, micros, flags in scan_integers(
        connection, posts.c.id, posts.c.user_id, posts.c.item_id, time, private
    ):
        builder.add_posts(ids, user, item, _seconds(micros), flags.astype(bool))
    worded = posts.c.title.is_not(None) | posts.c.text.is_not(None)
    for columns in scan_rows(connection, sa.select(posts.c.id, posts.c.title, posts.c.text).where(worded)):
        builder.add_post_words(*columns)

    by_people = ~taggings.c.machine
    for ids, spelled in scan_integers(connection, taggings.c.post_id, taggings.c.spelling_id, where=by_people):
        builder.add_taggings(ids, standing_for[spelled])
    for user, item in scan_integers(connection, dismissals.c.user_id, dismissals.c.item_id):
        builder.add_dismissals(user, item)
    for item, spelled in scan_integers(connection, entry_tags.c.item_id, entry_tags.c.spelling_id):
        builder.add_entry_tags(item, standing_for[spelled])
    for user, *seen in scan_integers(connection, *views.c, at_once=_VIEWERS_AT_ONCE):
        builder.add_views(user, np.column_stack(seen))


def _dated(time: sa.Column[int]) -> sa.ColumnElement[int]:
    return sa.func.coalesce(time, sa.literal(_NO_TIME))


def _seconds(micros: Longs) -> Doubles:
    return np.where(micros == _NO_TIME, UNDATED, micros / 1e6)


def finish(builder: LibraryBuilder, aliases: dict[int, Alias]) -> Library:
    """Build the library. This is slow and needs no database, so it is done after the snapshot has been let go."""
    library = builder.build()
    apply_aliases(library, aliases)
    return library


def targets_of(aliases: dict[int, Alias]) -> dict[int, int]:
    return {tag: alias.tag for tag, alias in aliases.items()}


def apply_aliases(library: Library, aliases: dict[int, Alias]) -> None:
    """Have the names of merged tags, and no others, stand for their targets."""
    library.lexicon.aliases.clear()
    library.merged = targets_of(aliases)
    for alias in aliases.values():
        library.alias(alias.name, alias.tag)


def _add_spellings(connection: sa.Connection, builder: LibraryBuilder, aliases: dict[int, Alias]) -> Longs:
    """Add the spellings of tags that are not merged, and return the spelling that each one stands for."""
    standing_for = np.arange(read_state(connection).next_spelling)
    for columns in scan_rows(connection, sa.select(spellings)):
        kept = []
        for id, tag, text in zip(*columns, strict=True):
            if tag in aliases:
                standing_for[id] = aliases[tag].spelling
            else:
                kept.append((id, tag, text))
        if kept:
            builder.add_spellings(*zip(*kept, strict=True))
    return standing_for
