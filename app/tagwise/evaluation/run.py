"""A whole evaluation. It trains once for each split, in memory, and leaves the library as it was."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tagwise.core.engine import Engine
from tagwise.core.library.library import Library
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.served import ServedModel
from tagwise.core.numeric.shards import Runner, run_locally
from tagwise.core.training.run import train
from tagwise.errors import TagwiseError
from tagwise.evaluation.comparison import compare
from tagwise.evaluation.crossvalidation import MAX_TESTED
from tagwise.evaluation.item_baselines import ItemBaselines
from tagwise.evaluation.recency_study import study_recency
from tagwise.evaluation.results import Evaluation
from tagwise.evaluation.rule_study import study_rules
from tagwise.evaluation.splits import PER_USER, Split, global_split, order_notes, per_user_split
from tagwise.evaluation.tag_baselines import TagBaselines
from tagwise.evaluation.trials import BLEND, RECENCY, TAG_DEPTH, Trials, item_trials, tag_trials

Progress = Callable[[str, float], None]

MIN_POSTS = 100
ITEM_METHODS = (BLEND, RECENCY, "most popular", "user-kNN")
COMPARED_ITEMS = 20


class TooLittleData(TagwiseError):
    """No figure from so few posts would mean anything."""


def evaluate(library: Library, options: TrainingOptions, progress: Progress, run: Runner = run_locally) -> Evaluation:
    corpus, seed = library.corpus(), options.seed
    tagged = np.count_nonzero(np.diff(corpus.tags.indptr))
    if tagged < MIN_POSTS:
        raise TooLittleData(
            f"Evaluation needs at least {MIN_POSTS} posts with tags, and the database has {tagged}. "
            "Add more with `tagwise import FILE`."
        )
    comparisons, second_paper, notes = [], None, []
    for split in per_user_split(corpus, seed), global_split(corpus, seed):
        if not len(split.tag_cases):
            notes.append(f"The {split.name} split is left out: it holds out no post with tags.")
            continue
        tags, items, remarks = _try(library, split, options, progress, run)
        notes += split.notes + remarks
        comparisons.append(compare(tags, "tags", split.name, list(tags.lists), TAG_DEPTH, seed))
        if items is not None:
            comparisons.append(compare(items, "items", split.name, ITEM_METHODS, COMPARED_ITEMS, seed))
            if split.name == PER_USER:
                second_paper = study_recency(items, library, corpus, seed)
    first_paper = study_rules(library, corpus, options, run, partial(progress, "Cross-validating rules"))
    if len(corpus) > MAX_TESTED:
        notes.append(f"Cross-validation tests a random sample of {MAX_TESTED:,} of {len(corpus):,} posts.")
    notes += order_notes(corpus)
    comparisons.sort(key=lambda comparison: comparison.task != "tags")
    return Evaluation(library.sizes(), seed, comparisons, first_paper, second_paper, notes)


def _try(
    whole: Library, split: Split, options: TrainingOptions, progress: Progress, run: Runner
) -> tuple[Trials, Trials | None, list[str]]:
    def stage(name: str) -> Callable[[float], None]:
        return partial(progress, f"{name} ({split.name} split)")

    library = whole.without(split.held.post)
    model = train(library, options, lambda _, fraction: stage("Training")(fraction), run)
    engine, training = Engine(library, ServedModel.of(model, 0)), library.corpus()
    notes = [f"Training for the {split.name} split: {note}" for note in model.summary["notes"]]
    items = None
    # Items come first, because the trials of tags write the held-out posts back.
    if library.savers[split.held.item].any():
        baselines = ItemBaselines(training, library.catalogue.hidden, model.groups, options.seed)
        notes.append(f"On the {split.name} split, “{RECENCY}” is Eq. 11 with alpha {engine.model.alpha:g}.")
        items = item_trials(engine, baselines, split, stage("Recommending items"))
    else:
        notes.append(f"Items are left out of the {split.name} split: nobody else had saved a held-out one in public.")
    return tag_trials(engine, TagBaselines(library, training), whole, split, stage("Suggesting tags")), items, notes
