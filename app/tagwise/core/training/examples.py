"""Asks the serving code about held-out posts, and keeps its evidence beside what really happened."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tagwise.core.items.ranking import ItemRanker
from tagwise.core.library.library import Library
from tagwise.core.model.state import State
from tagwise.core.numeric.arrays import Flags, Floats
from tagwise.core.tags.context import TagCase, case_of
from tagwise.core.tags.ranking import TagRanker
from tagwise.core.training.holdout import Holdout


class Example(NamedTuple):
    """One request's shortlist."""

    group: int
    """Examples of one group share their answers, so they are never parted between fitting and checking."""
    evidence: Floats
    right: Flags
    wanted: int
    """How many right answers there are, on the shortlist or off it."""


def gain_at(right: Flags, wanted: int, k: int) -> float:
    """nDCG at k of a ranked list."""
    discounts = 1 / np.log2(np.arange(2, k + 2))
    return float(discounts[: len(right)][right[:k]].sum() / discounts[:wanted].sum()) if wanted else 0.0


def wanted_items(whole: Library, holdout: Holdout) -> dict[int, list[int]]:
    wanted = defaultdict(list)
    for post in holdout.posts.tolist():
        wanted[int(whole.posts.user[post])].append(int(whole.posts.item[post]))
    return wanted


def _item_example(ranker: ItemRanker, user: int, wanted: list[int]) -> Example:
    context = ranker.context(user)
    items, evidence = ranker.shortlist(context, ranker.undismissed(context), 20)
    return Example(user, evidence, (items[:, None] == wanted).any(1), len(wanted))


def _cases(whole: Library, post: int, random: np.random.Generator) -> Iterator[TagCase]:
    """The moments at which people ask: before any tag, and after some, with the item or without it."""
    tags = random.permutation(whole.posts.tags[post]).tolist()
    yield case_of(whole, post)
    if len(tags) > 1 or random.random() < 0.2:
        yield case_of(whole, post, tags[:1], with_item=False)
    if random.random() < 0.4:
        yield case_of(whole, post, tags[: random.geometric(0.5)], with_item=random.random() < 0.9)


def _tag_examples(ranker: TagRanker, whole: Library, post: int, random: np.random.Generator) -> Iterator[Example]:
    written = whole.posts.tags[post]
    for case in _cases(whole, post, random) if len(written) else ():
        tags, evidence = ranker.shortlist(ranker.context(case), ranker.unchosen(case), 5)
        yield Example(post, evidence, (tags[:, None] == written).any(1), len(written) - len(case.chosen))


def replay(state: State, whole: Library, holdout: Holdout, seed: int) -> tuple[list[Example], list[Example]]:
    """Tag and item examples from writing the held-out posts back in order, so that, as in service, counts are live
    and the model ages. Each user is asked for items twice: before their held-out posts, and halfway through."""
    random, wanted = np.random.default_rng(seed), wanted_items(whole, holdout)
    tag_ranker, item_ranker = TagRanker(state.library, state.model), ItemRanker(state.library, state.model)
    tags: list[Example] = []
    items = [_item_example(item_ranker, user, later[: (len(later) + 1) // 2]) for user, later in wanted.items()]
    written: Counter[int] = Counter()
    for post, quizzed in zip(holdout.posts.tolist(), holdout.quizzed.tolist(), strict=True):
        user = int(whole.posts.user[post])
        if written[user] == (len(wanted[user]) + 1) // 2:
            items.append(_item_example(item_ranker, user, wanted[user][written[user] :]))
        if quizzed:
            tags += _tag_examples(tag_ranker, whole, post, random)
        state.library.copy_post(whole, post)
        written[user] += 1
    return tags, items
