"""One training run: rehearse on held-out posts, fit the blends, then learn from all posts."""

import operator
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.state import State
from tagwise.core.model.stored import StoredModel
from tagwise.core.model.tables import stored_arrays
from tagwise.core.model_format import open_model
from tagwise.core.numeric.shards import Runner, run_locally
from tagwise.core.training.choices import Choices, choose, overridden
from tagwise.core.training.examples import Example
from tagwise.core.training.fitting import fit_item_blend, fit_tag_blend
from tagwise.core.training.holdout import holdouts
from tagwise.core.training.replay import replay
from tagwise.core.training.tables import Progress, fit_tables


def _silent(stage: str, fraction: float) -> None:
    pass


def _within(progress: Progress, start: float, end: float, label: str = "") -> Progress:
    return lambda stage, fraction: progress(label + stage, start + fraction * (end - start))


def rehearse(
    library: Library, corpus: Corpus, options: TrainingOptions, progress: Progress, run: Runner
) -> tuple[Choices, list[Example], list[Example]]:
    """The settings that the data chooses, and examples for the tag blend and the item blend."""
    choices, folds = overridden(Choices(), options), holdouts(corpus, options.seed)
    tags: list[Example] = []
    items: list[Example] = []
    for number, holdout in enumerate(folds):
        report = _within(progress, number / len(folds), (number + 1) / len(folds), "rehearsal: ")
        part = library.without(holdout.posts)
        asked = np.zeros(corpus.user_limit, np.bool_)
        asked[library.posts.user[holdout.posts]] = True
        model = open_model(fit_tables(part, part.corpus(), asked, choices, options, _within(report, 0, 0.6), run))
        report("predicting held-out posts", 0.6)
        if number == 0:
            choices = choose(State(part, model), library, holdout, options)
        state = State(part, replace(model, **choices._asdict()))
        more_tags, more_items = replay(state, library, holdout, options.seed)
        tags += more_tags
        items += more_items
        del part, model, state
    return choices, tags, items


def train(
    library: Library, options: TrainingOptions | None = None, progress: Progress = _silent, run: Runner = run_locally
) -> StoredModel:
    options, corpus = options or TrainingOptions(), library.corpus()
    # With one thread a product, sums are added in one order and the seed alone decides the model.
    with threadpool_limits(1):
        choices, tags, items = rehearse(library, corpus, options, _within(progress, 0, 0.55), run)
        progress("fitting the blends", 0.55)
        tasks = [(fit_tag_blend, tags, options.seed), (fit_item_blend, items, options.seed)]
        tag_fit, item_fit = run_locally(operator.call, tasks)
        del tasks, tags, items
        # Users halfway to the individual level get rules too, for when they cross it before the next training.
        with_own_rules = np.resize(library.tag_counts, corpus.user_limit) >= choices.individual_from // 2
        model = fit_tables(library, corpus, with_own_rules, choices, options, _within(progress, 0.7, 1), run)
    summary = model.summary | {
        "data": library.sizes(),
        "quality": {"tags": tag_fit.quality, "items": item_fit.quality},
        "notes": [fit.note for fit in (tag_fit, item_fit) if fit.note],
    }
    blends = stored_arrays(tag_blend=tag_fit.blend, item_blend=item_fit.blend)
    return replace(model, arrays=model.arrays | blends, summary=summary)
