"""Streaming the stored posts into a library."""

import numpy as np
import sqlalchemy as sa

from tagwise.core.library.builder import LibraryBuilder
from tagwise.core.library.corpus import UNDATED
from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Longs
from tagwise.storage.merges import Alias
from tagwise.storage.revisions import read_state
from tagwise.storage.scanning import scan_integers, scan_rows
from tagwise.storage.schema import dismissals, items, posts, spellings, taggings, users

_NO_TIME = -(2**62)


def fill(connection: sa.Connection, builder: LibraryBuilder, aliases: dict[int, Alias]) -> None:
    """Hand the builder everything that a snapshot holds, with merges applied and machine tags left out."""
    for columns in scan_rows(connection, sa.select(users).order_by(users.c.id)):
        builder.add_users(*columns)
    for columns in scan_rows(connection, sa.select(items)):
        builder.add_items(*columns)
    standing_for = _add_spellings(connection, builder, aliases)

    time, private = sa.func.coalesce(posts.c.time, sa.literal(_NO_TIME)), sa.cast(posts.c.private, sa.Integer)
    for ids, user, item, micros, flags in scan_integers(
        connection, posts.c.id, posts.c.user_id, posts.c.item_id, time, private
    ):
        builder.add_posts(ids, user, item, np.where(micros == _NO_TIME, UNDATED, micros / 1e6), flags.astype(bool))
    worded = posts.c.title.is_not(None) | posts.c.text.is_not(None)
    for columns in scan_rows(connection, sa.select(posts.c.id, posts.c.title, posts.c.text).where(worded)):
        builder.add_post_words(*columns)

    by_people = ~taggings.c.machine
    for ids, spelled in scan_integers(connection, taggings.c.post_id, taggings.c.spelling_id, where=by_people):
        builder.add_taggings(ids, standing_for[spelled])
    for user, item in scan_integers(connection, dismissals.c.user_id, dismissals.c.item_id):
        builder.add_dismissals(user, item)


def finish(builder: LibraryBuilder, aliases: dict[int, Alias]) -> Library:
    """Build the library. This is slow and needs no database, so it is done after the snapshot has been let go."""
    library = builder.build()
    for alias in aliases.values():
        library.alias(alias.name, alias.tag)
    return library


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
