"""What an evaluation is given. A library keeps no text and cannot encode any, so a service supplies both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tagwise.core.engine import Engine
from tagwise.core.library.library import Library
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.stored import StoredModel
from tagwise.core.model_format import open_model
from tagwise.core.numeric.arrays import Array
from tagwise.core.numeric.shards import Runner, run_locally
from tagwise.core.text.embeddings import NO_VECTOR, Vector
from tagwise.core.text.passages import Page
from tagwise.core.training.run import train
from tagwise.errors import TagwiseError

Progress = Callable[[str, float], None]


class CannotMeasure(TagwiseError):
    """The data has no case for a protocol. The message says why."""


@dataclass(frozen=True)
class Site:
    library: Library
    pages_of: Callable[[Array], list[Page]]
    """The words of these posts: their own, else their catalogue entry's."""
    options: TrainingOptions
    progress: Progress = lambda stage, fraction: None
    run: Runner = run_locally
    encode_library: Callable[[], None] = lambda: None
    """Gives `library` its vectors."""
    library_of: Callable[[Sequence[LiteralPost]], Library] = library_of
    """With vectors."""
    vector_of: Callable[[Page], Vector] = lambda page: NO_VECTOR

    def train(self, library: Library, name: str) -> StoredModel:
        return train(library, self.options, lambda _, fraction: self.progress(f"Training ({name})", fraction), self.run)


def engine_for(library: Library, model: StoredModel) -> Engine:
    return Engine(library, open_model(model, 0))
