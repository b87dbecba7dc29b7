"""Runs the kernels that learn a model's tables once."""

import numpy as np

from tagwise.core.library.library import Library
from tagwise.core.model.options import TrainingOptions
from tagwise.core.numeric.shards import run_locally
from tagwise.core.training.choices import Choices
from tagwise.core.training.tables import fit_tables


def warm_up_tables(library: Library) -> None:
    """On a scratch library in which two users share an item and its tags."""
    corpus = library.corpus()
    everyone = np.ones(corpus.user_limit, np.bool_)
    fit_tables(library, corpus, everyone, Choices(), TrainingOptions(), lambda *_: None, run_locally)
