"""Rehearsing on held-out posts, which chooses the papers' settings and fits the blends."""

import operator
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tagwise.core.blend.network import Blend
from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.state import State
from tagwise.core.model.tables import read_arrays
from tagwise.core.model_format import LAYOUTS, open_model
from tagwise.core.numeric.arrays import Array
from tagwise.core.numeric.shards import Runner, run_locally
from tagwise.core.training.choices import Choices, choose, overridden
from tagwise.core.training.examples import Example
from tagwise.core.training.fitting import fit_item_blend, fit_tag_blend
from tagwise.core.training.holdout import holdouts
from tagwise.core.training.replay import replay
from tagwise.core.training.tables import Progress, fit_tables, within


class Rehearsal(NamedTuple):
    """What a rehearsal gives a model. It names no user, item or tag, so it suits a later state of the site too."""

    choices: Choices
    blends: dict[str, Blend]
    quality: dict[str, Any]
    notes: list[str]

    @classmethod
    def of(cls, summary: Mapping[str, Any], arrays: Mapping[str, Array]) -> "Rehearsal":
        """That of a stored model."""
        blends = {name: read_arrays(arrays, name, Blend.empty()) for name in LAYOUTS}
        return cls(
            Choices._make(summary[name] for name in Choices._fields), blends, summary["quality"], summary["notes"]
        )


def _examples(
    library: Library, corpus: Corpus, options: TrainingOptions, progress: Progress, run: Runner
) -> tuple[Choices, list[Example], list[Example]]:
    """The settings that the data chooses, and examples for the tag blend and the item blend."""
    choices, folds = overridden(Choices(), options), holdouts(corpus, options.seed)
    tags: list[Example] = []
    items: list[Example] = []
    for number, holdout in enumerate(folds):
        report = within(progress, number / len(folds), (number + 1) / len(folds), "rehearsal: ")
        part = library.without(holdout.posts)
        asked = np.zeros(corpus.user_limit, np.bool_)
        asked[library.posts.user[holdout.posts]] = True
        model = open_model(fit_tables(part, part.corpus(), asked, choices, options, within(report, 0, 0.6), run))
        report("predicting held-out posts", 0.6)
        if number == 0:
            choices = choose(State(part, model), library, holdout, options)
        state = State(part, replace(model, **choices._asdict()))
        more_tags, more_items = replay(state, library, holdout, options.seed)
        tags += more_tags
        items += more_items
        del part, model, state
    return choices, tags, items


def rehearse(library: Library, corpus: Corpus, options: TrainingOptions, progress: Progress, run: Runner) -> Rehearsal:
    choices, tags, items = _examples(library, corpus, options, within(progress, 0, 0.8), run)
    progress("fitting the blends", 0.8)
    tasks = [(fit_tag_blend, tags, options.seed), (fit_item_blend, items, options.seed)]
    tag_fit, item_fit = run_locally(operator.call, tasks)
    return Rehearsal(
        choices,
        {"tag_blend": tag_fit.blend, "item_blend": item_fit.blend},
        {"tags": tag_fit.quality, "items": item_fit.quality},
        [fit.note for fit in (tag_fit, item_fit) if fit.note],
    )
