"""Asking the serving code and the baselines the same questions about held-out posts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tagwise.core.engine import Engine
from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Array, Doubles, Flags
from tagwise.core.tags.cases import case_of
from tagwise.evaluation.item_baselines import ItemBaseline, ItemBaselines
from tagwise.evaluation.splits import Split
from tagwise.evaluation.tag_baselines import TagBaselines

BLEND, RULES, RECENCY, NO_RECENCY = "blend", "rules", "with recency", "without recency"
TAG_DEPTH, ITEM_DEPTH = 5, 80


@dataclass(frozen=True)
class Trials:
    """One entry or row a case."""

    users: Array
    tag_counts: Array
    """The user's tag count when the question was asked."""
    truth: list[Array]
    known: list[Flags]
    """For each right answer, whether the item concerned had a public post by then."""
    lists: dict[str, Array]
    """Each method's answers, filled up with -1."""
    choices: int
    """How many tags or items there were to choose from."""
    probabilities: Doubles | None = None
    """The blend's scores, filled up with NaN, where they are probabilities."""


def item_trials(engine: Engine, baselines: ItemBaselines, split: Split, progress: Callable[[float], None]) -> Trials:
    """Recommend to each user from the training posts alone."""
    library, users = engine.library, split.item_users
    methods: dict[str, ItemBaseline] = {
        BLEND: lambda user, n: engine.rank_items(user, n, "blend")[0],
        RECENCY: lambda user, n: engine.rank_items(user, n, "recency")[0],
        NO_RECENCY: lambda user, n: engine.rank_items(user, n, "recency", alpha=1.0)[0],
        **baselines.by_name(),
    }
    lists = {name: np.full((len(users), ITEM_DEPTH), -1, np.int32) for name in methods}
    for case, user in enumerate(users.tolist()):
        progress(case / len(users))
        for name, method in methods.items():
            _fill(lists[name][case], method(user, ITEM_DEPTH))
    wanted = split.held.user_items[users]
    truth = np.split(wanted.indices, wanted.indptr[1:-1])
    known = [library.savers[items] > 0 for items in truth]
    choices = np.count_nonzero(library.public_items())
    return Trials(users, library.tag_counts[users], truth, known, lists, int(choices))


def tag_trials(
    engine: Engine, baselines: TagBaselines, whole: Library, split: Split, progress: Callable[[float], None]
) -> Trials:
    """Write the held-out posts into the engine's library in order of time, predicting each case just before."""
    library, held, cases = engine.library, split.held, len(split.tag_cases)
    methods = baselines.by_name()
    lists = {name: np.full((cases, TAG_DEPTH), -1, np.int32) for name in (BLEND, RULES, *methods)}
    probabilities, tag_counts = np.full((cases, TAG_DEPTH), np.nan), np.zeros(cases, np.int64)
    truth, known, written = [], [], 0
    for case, row in enumerate(split.tag_cases.tolist()):
        progress(case / cases)
        for post in held.post[written:row].tolist():
            library.copy_post(whole, post)
        written = row
        post, user, item = int(held.post[row]), int(held.user[row]), int(held.item[row])
        question = case_of(whole, post)
        tags, scores = engine.rank_tags(question, TAG_DEPTH, "blend")
        _fill(lists[BLEND][case], tags)
        _fill(probabilities[case], scores)
        _fill(lists[RULES][case], engine.rank_tags(question, TAG_DEPTH, "rules")[0])
        for name, method in methods.items():
            _fill(lists[name][case], method(user, item, float(held.time[row]), TAG_DEPTH))
        tag_counts[case] = library.tag_count(user)
        truth.append(whole.posts.tags[post])
        known.append(np.full(len(truth[-1]), library.savers[item] > 0))
    return Trials(held.user[split.tag_cases], tag_counts, truth, known, lists, whole.sizes()["tags"], probabilities)


def _fill(row: Array, values: Array) -> None:
    row[: len(values)] = values
