"""Writes held-out posts back in order, and asks the serving code about each just before."""

from collections import Counter, defaultdict

import numpy as np

from tagwise.core.items.ranking import ItemRanker
from tagwise.core.library.library import Library
from tagwise.core.model.state import State
from tagwise.core.tags.ranking import TagRanker
from tagwise.core.training.examples import Example
from tagwise.core.training.holdout import Holdout
from tagwise.core.training.tag_examples import tag_examples


def wanted_items(whole: Library, holdout: Holdout) -> dict[int, list[int]]:
    wanted = defaultdict(list)
    for post in holdout.posts.tolist():
        wanted[int(whole.posts.user[post])].append(int(whole.posts.item[post]))
    return wanted


def _item_example(ranker: ItemRanker, user: int, wanted: list[int]) -> Example:
    context = ranker.context(user)
    items, evidence = ranker.shortlist(context, ranker.undismissed(context), 20)
    return Example(user, evidence, (items[:, None] == wanted).any(1), len(wanted))


def replay(state: State, whole: Library, holdout: Holdout, seed: int) -> tuple[list[Example], list[Example]]:
    """Tag and item examples from writing the held-out posts back in order, so that, as in service, counts are live
    and the model ages. Each user is asked for items twice: before their held-out posts, and halfway through."""
    random, wanted = np.random.default_rng(seed), wanted_items(whole, holdout)
    tag_ranker, item_ranker = TagRanker(state.library, state.model), ItemRanker(state.library, state.model)
    tags: list[Example] = []
    items = [_item_example(item_ranker, user, later[: (len(later) + 1) // 2]) for user, later in wanted.items()]
    written, asked = Counter[int](), int(holdout.quizzed.sum())
    for post, quizzed in zip(holdout.posts.tolist(), holdout.quizzed.tolist(), strict=True):
        user = int(whole.posts.user[post])
        if written[user] == (len(wanted[user]) + 1) // 2:
            items.append(_item_example(item_ranker, user, wanted[user][written[user] :]))
        if quizzed:
            tags += tag_examples(tag_ranker, whole, post, asked, random)
        state.library.copy_post(whole, post)
        written[user] += 1
    return tags, items
