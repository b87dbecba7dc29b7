"""When a training may keep the active model's rehearsal, which is most of the work of a training."""

import zlib
from contextlib import suppress
from importlib.metadata import version
from typing import NamedTuple

import numpy as np

from tagwise.core.model.checking import DamagedModel
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.tables import read_array
from tagwise.core.model_format import LAYOUTS
from tagwise.core.numeric.arrays import Longs
from tagwise.core.training.rehearsal import Rehearsal
from tagwise.services.loading import Snapshot
from tagwise.services.meaning.encoder import Encoder
from tagwise.storage import model_rows, models
from tagwise.storage.database import Database

DRIFT = 0.25
"""The share by which a site may change before it is rehearsed again."""
BASIS = "rehearsal_basis"
"""The model's array that holds the `Basis` of its rehearsal."""


class Basis(NamedTuple):
    """What a rehearsal was made of."""

    setup: int
    """A digest of the release, the training settings and the encoder."""
    changed_posts: int
    """The database's running total."""
    posts: int
    users: int
    entries: int
    titles: int

    @classmethod
    def of(cls, snapshot: Snapshot, options: TrainingOptions, encoder: Encoder | None) -> "Basis":
        setup = zlib.crc32(repr((version("tagwise"), options, encoder and encoder.identity)).encode())
        sizes, catalogue = snapshot.library.sizes(), snapshot.library.catalogue
        entries, titles = (int(np.count_nonzero(has)) for has in (catalogue.listed, catalogue.titles.pool.lengths()))
        return cls(setup, snapshot.changed_posts, sizes["posts"], sizes["users"], entries, titles)

    @property
    def array(self) -> Longs:
        return np.array(self, np.int64)

    def holds_for(self, now: "Basis") -> bool:
        sizes = (self.users, now.users), (self.entries, now.entries), (self.titles, now.titles)
        changes = [(self.posts, now.changed_posts - self.changed_posts), *((was, new - was) for was, new in sizes)]
        return self.setup == now.setup and all(abs(change) <= DRIFT * size for size, change in changes)


def kept_rehearsal(db: Database, now: Basis) -> tuple[Rehearsal, Basis] | None:
    """The active model's, if its basis holds and nothing that it may have learned from has been withdrawn."""
    with db.snapshot() as connection, suppress(DamagedModel):
        model = models.active_model(connection)
        if model and model.available and not models.holds_withdrawn(connection, model.id):
            arrays = model_rows.read_arrays(connection, model.id, [BASIS, *LAYOUTS])
            stored = read_array(arrays, BASIS, now.array).tolist()
            if len(stored) == len(now) and (basis := Basis._make(stored)).holds_for(now):
                return Rehearsal.of(model.summary, arrays), basis
    return None
