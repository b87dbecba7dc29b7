"""One consistent view of the database, in memory."""

import logging
from contextlib import suppress
from dataclasses import dataclass

from tagwise.core.library.builder import LibraryBuilder
from tagwise.core.library.library import Library
from tagwise.core.model.checking import DamagedModel
from tagwise.core.model.served import ServedModel
from tagwise.core.model_format import open_model
from tagwise.errors import Unavailable
from tagwise.records import Key, ModelInfo
from tagwise.services.vocabulary import curation_of
from tagwise.storage import keys, loading, merges, model_rows, models
from tagwise.storage.database import Database
from tagwise.storage.revisions import read_state, writing
from tagwise.storage.vocabulary import StoredVocabulary, read_vocabulary

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Snapshot:
    library: Library
    aliases: dict[int, merges.Alias]
    vocabulary: StoredVocabulary
    keys: dict[str, Key]
    revision: int
    changed_posts: int
    erasures: int


def load_snapshot(db: Database) -> Snapshot:
    builder = LibraryBuilder()
    with db.snapshot() as connection:
        state, aliases, known = read_state(connection), merges.read_aliases(connection), keys.read_keys(connection)
        vocabulary = read_vocabulary(connection)
        loading.fill(connection, builder, aliases)
    library = loading.finish(builder, aliases)
    library.curate(curation_of(vocabulary, aliases))
    return Snapshot(library, aliases, vocabulary, known, state.revision, state.changed_posts, state.erasures)


def load_library(db: Database) -> Library:
    return load_snapshot(db).library


def load_model(db: Database) -> tuple[int | None, ModelInfo | None, ServedModel]:
    """The active model's number, and the model if it can be read. Live counts can answer without one."""
    try:
        with db.snapshot() as connection:
            info = models.active_model(connection)
            if info is None or not info.available:
                return info.id if info else None, None, ServedModel.none()
            number = info.id
            model = model_rows.read_model(connection, number, info.summary, user_vectors=False)
        return number, info, open_model(model, number)
    except DamagedModel:
        # Any other failure may be this process's own, and must not take the model from every replica.
        _log.exception("Model %s is damaged, and is discarded.", number)
        with suppress(Unavailable), writing(db) as write:
            models.discard(write, number)
        return number, None, ServedModel.none()
