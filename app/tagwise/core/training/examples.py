"""Asks the serving code about held-out posts, and keeps its evidence beside what really happened."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tagwise.core.arrays import Flags, Floats
from tagwise.core.library.library import Library
from tagwise.core.ranker import Ranker
from tagwise.core.tags.cases import TagCase, case_of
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


def item_examples(ranker: Ranker, whole: Library, holdout: Holdout) -> Iterator[Example]:
    for user, wanted in wanted_items(whole, holdout).items():
        items, evidence = ranker.item_evidence(user)
        yield Example(user, evidence, np.isin(items, wanted), len(wanted))


def _cases(whole: Library, post: int, random: np.random.Generator) -> Iterator[TagCase]:
    """The moments at which people ask: before any tag, and after some, with the item or without it."""
    tags = random.permutation(whole.posts.tags[post]).tolist()
    yield case_of(whole, post)
    if len(tags) > 1 or random.random() < 0.2:
        yield case_of(whole, post, tags[:1], with_item=False)
    if random.random() < 0.25:
        yield case_of(whole, post, tags[: random.integers(len(tags)) + 1], with_item=random.random() < 0.8)


def tag_examples(ranker: Ranker, whole: Library, holdout: Holdout, seed: int) -> Iterator[Example]:
    """Replays the held-out posts into the ranker's library: as in service, counts are live and the model ages."""
    random = np.random.default_rng(seed)
    for post, quizzed in zip(holdout.posts.tolist(), holdout.quizzed.tolist(), strict=True):
        written = whole.posts.tags[post]
        for case in _cases(whole, post, random) if quizzed and len(written) else ():
            tags, evidence = ranker.tag_evidence(case)
            yield Example(post, evidence, (tags[:, None] == written).any(1), len(written) - len(case.chosen))
        ranker.library.copy_post(whole, post)
