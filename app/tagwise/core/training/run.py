"""One training run: rehearse on held-out posts, then learn from all posts."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from tagwise.core.library.library import Library
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.stored import StoredModel
from tagwise.core.model.tables import stored_arrays
from tagwise.core.numeric.shards import Runner, run_locally
from tagwise.core.training.rehearsal import Rehearsal, rehearse
from tagwise.core.training.tables import Progress, fit_tables, within


def _silent(stage: str, fraction: float) -> None:
    pass


def train(
    library: Library,
    options: TrainingOptions | None = None,
    progress: Progress = _silent,
    run: Runner = run_locally,
    rehearsal: Rehearsal | None = None,
) -> StoredModel:
    """Given an earlier `rehearsal`, it learns only the tables."""
    options, corpus = options or TrainingOptions(), library.corpus()
    # With one thread a product, sums are added in one order and the seed alone decides the model.
    with threadpool_limits(1):
        if rehearsal is None:
            rehearsal = rehearse(library, corpus, options, within(progress, 0, 0.7), run)
            progress = within(progress, 0.7, 1)
        # Users halfway to the individual level get rules too, for when they cross it before the next training.
        with_own_rules = np.resize(library.tag_counts, corpus.user_limit) >= rehearsal.choices.individual_from // 2
        model = fit_tables(library, corpus, with_own_rules, rehearsal.choices, options, progress, run)
    summary = model.summary | {"data": library.sizes(), "quality": rehearsal.quality, "notes": rehearsal.notes}
    return replace(model, arrays=model.arrays | stored_arrays(**rehearsal.blends), summary=summary)
