"""One consistent view of the database, in memory."""

from dataclasses import dataclass

from tagwise.core.library.builder import LibraryBuilder
from tagwise.core.library.library import Library
from tagwise.records import Key
from tagwise.storage import keys, loading, merges
from tagwise.storage.database import Database
from tagwise.storage.revisions import read_state


@dataclass(frozen=True)
class Snapshot:
    library: Library
    aliases: dict[int, merges.Alias]
    keys: dict[str, Key]
    revision: int
    changed_posts: int
    erasures: int


def load_snapshot(db: Database) -> Snapshot:
    builder = LibraryBuilder()
    with db.snapshot() as connection:
        state, aliases, known = read_state(connection), merges.read_aliases(connection), keys.read_keys(connection)
        loading.fill(connection, builder, aliases)
    library = loading.finish(builder, aliases)
    return Snapshot(library, aliases, known, state.revision, state.changed_posts, state.erasures)


def load_library(db: Database) -> Library:
    return load_snapshot(db).library
