"""Asking the serving code and the baselines the same questions about held-out posts."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tagwise.core.engine import Engine
from tagwise.core.items.ranking import Page
from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Array, Doubles, Flags
from tagwise.core.tags.context import case_of
from tagwise.evaluation.peers.feeds import FeedBaselines
from tagwise.evaluation.peers.items import ItemBaseline
from tagwise.evaluation.peers.tags import TagBaselines
from tagwise.evaluation.splits import Split

BLEND, RULES, RECENCY, NO_RECENCY = "blend", "rules", "with recency", "without recency"
TAG_DEPTH, ITEM_DEPTH = 5, 20

Step = Callable[[float], None]


@dataclass(frozen=True)
class Trials:
    """One entry or row a case."""

    users: Array
    tag_counts: Array
    """The user's tag count when the question was asked."""
    truth: list[Array]
    known: list[Flags]
    """For each right answer, whether it is of the known kind. The protocol says what that means."""
    lists: dict[str, Array]
    """Each method's answers, filled up with -1."""
    choices: int
    """How many tags or items there were to choose from."""
    probabilities: Doubles | None = None
    """The blend's scores, filled up with NaN, where they are probabilities."""
    new_out_of_reach: bool = False
    """No method could have offered any right answer that is not known."""


def padded(rows: Sequence[Array], width: int, gap: float = -1) -> Array:
    table = np.full((len(rows), width), gap)
    for row, values in zip(table, rows, strict=True):
        row[: len(values)] = values
    return table


def vectors_of(library: Library, rows: Sequence[int]) -> Array | None:
    """Zeros for a text that has none, and None if there is no encoder."""
    found = np.array(rows)
    if not (found >= 0).any():
        return None
    return np.asarray(library.vectors.embeddings.values[found.clip(0)] * (found >= 0)[:, None], np.float32)


def served_items(engine: Engine) -> dict[str, ItemBaseline]:
    def asking(page: Page) -> ItemBaseline:
        return lambda user, n: engine.items.rank(engine.items.context(user), page._replace(n=n)).keys

    by_recency = Page(0, strategy="recency")
    return {BLEND: asking(Page(0)), RECENCY: asking(by_recency), NO_RECENCY: asking(by_recency._replace(alpha=1.0))}


def item_trials(library: Library, methods: Mapping[str, ItemBaseline], split: Split, depth: int, step: Step) -> Trials:
    """Recommend to each user from the training posts alone. A known item has a public post among those."""
    users, lists = split.item_users, defaultdict(list)
    for case, user in enumerate(users.tolist()):
        step(case / len(users))
        for name, method in methods.items():
            lists[name].append(method(user, depth))
    wanted = split.held.user_items[users]
    truth = np.split(wanted.indices, wanted.indptr[1:-1])
    known = [library.savers[items] > 0 for items in truth]
    listed = library.catalogue.listed[wanted.indices[~np.concatenate(known)]].any()
    answers, choices = {name: padded(rows, depth) for name, rows in lists.items()}, int(library.public_items().sum())
    return Trials(users, library.tag_counts[users], truth, known, answers, choices, new_out_of_reach=not listed)


def feed_trials(engine: Engine, whole: Library, stream: Corpus, step: Step) -> Trials:
    """Write the posts in order, asking for the author's feed before each that is on an item with a public post.

    A known item had one when the model was trained.
    """
    library, baselines, old = engine.library, FeedBaselines(engine.library), engine.library.savers > 0
    methods = {BLEND: served_items(engine)[BLEND], **baselines.by_name()}
    rows, tag_counts, lists = [], [], defaultdict(list)
    for row, post in enumerate(stream.post.tolist()):
        step(row / len(stream))
        if library.savers[stream.item[row]]:
            rows.append(row)
            tag_counts.append(library.tag_count(user := stream.user.item(row)))
            for name, method in methods.items():
                lists[name].append(method(user, ITEM_DEPTH))
        library.copy_post(whole, post)
        baselines.note(post)
    items, answers = stream.item[rows][:, None], {name: padded(each, ITEM_DEPTH) for name, each in lists.items()}
    choices = int(library.public_items().sum())
    return Trials(stream.user[rows], np.array(tag_counts), list(items), list(old[items]), answers, choices)


def tag_trials(engine: Engine, whole: Library, split: Split, live: bool, step: Step) -> Trials:
    """Predict each case's tags with none chosen yet. If `live`, the held-out posts before it are written back first."""
    library, held, written = engine.library, split.held, 0
    baselines = TagBaselines(library, library.corpus()).by_name()
    lists, scores, tag_counts, truth, known = defaultdict(list), [], [], [], []
    for case, row in enumerate(split.tag_cases.tolist()):
        step(case / len(split.tag_cases))
        for post in held.post[written:row].tolist() if live else ():
            library.copy_post(whole, post)
        written = row
        post, user, item = held.post.item(row), held.user.item(row), held.item.item(row)
        question = case_of(whole, post)
        ranked = engine.tags.rank(question, TAG_DEPTH)
        lists[BLEND].append(ranked.keys)
        scores.append(ranked.scores)
        lists[RULES].append(engine.tags.rank(question, TAG_DEPTH, "rules").keys)
        for name, method in baselines.items():
            lists[name].append(method(user, item, held.time.item(row), TAG_DEPTH))
        tag_counts.append(library.tag_count(user))
        truth.append(whole.posts.tags[post])
        known.append(np.full(len(truth[-1]), library.savers[item] > 0))
    answers, probabilities = {name: padded(rows, TAG_DEPTH) for name, rows in lists.items()}, padded(scores, 5, np.nan)
    users = held.user[split.tag_cases]
    return Trials(users, np.array(tag_counts), truth, known, answers, whole.sizes()["tags"], probabilities)


def next_tag_trials(engine: Engine, whole: Library, posts: Array, seed: int) -> Trials:
    """Predict the rest of each post's tags from one of them, chosen at random, with no item."""
    library, random = engine.library, np.random.default_rng(seed)
    baselines, lists, truth = TagBaselines(library, library.corpus()), defaultdict(list), []
    for post in posts.tolist():
        cue, *rest = random.permutation(whole.posts.tags[post]).tolist()
        question = case_of(whole, post, [cue], with_item=False)
        lists[BLEND].append(engine.tags.rank(question, TAG_DEPTH).keys)
        lists[RULES].append(engine.tags.rank(question, TAG_DEPTH, "rules").keys)
        lists["back-off rules"].append(baselines.next_tags(question.user, cue, TAG_DEPTH))
        truth.append(np.array(rest))
    users, answers = whole.posts.user[posts], {name: padded(rows, TAG_DEPTH) for name, rows in lists.items()}
    known = [np.ones(len(rest), np.bool_) for rest in truth]
    return Trials(users, library.tag_counts[users], truth, known, answers, whole.sizes()["tags"])
