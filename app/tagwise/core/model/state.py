"""All that an answer is made from."""

from tagwise.core.library.library import Library
from tagwise.core.model.served import ServedModel


class State:
    """The live library, and a model that was learned from an earlier one."""

    def __init__(self, library: Library, model: ServedModel) -> None:
        self.library, self.model = library, model
