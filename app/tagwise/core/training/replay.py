"""Writes held-out posts back in order, and asks the serving code about each just before."""

import numpy as np

from tagwise.core.items.ranking import ItemRanker
from tagwise.core.library.library import Library
from tagwise.core.model.state import State
from tagwise.core.tags.ranking import TagRanker
from tagwise.core.training.examples import Example
from tagwise.core.training.holdout import Holdout
from tagwise.core.training.item_examples import ItemRehearsal
from tagwise.core.training.tag_examples import tag_examples


def replay(state: State, whole: Library, holdout: Holdout, seed: int) -> tuple[list[Example], list[Example]]:
    """Examples for tags and for items. As in service, counts are live and the model ages."""
    random, tag_ranker = np.random.default_rng(seed), TagRanker(state.library, state.model)
    items = ItemRehearsal(ItemRanker(state.library, state.model), whole.posts, holdout, seed)
    tags: list[Example] = []
    asked = int(holdout.quizzed.sum())
    for post, quizzed in zip(holdout.posts.tolist(), holdout.quizzed.tolist(), strict=True):
        items.before(post)
        if quizzed:
            tags += tag_examples(tag_ranker, whole, post, asked, random)
        state.library.copy_post(whole, post)
    return tags, items.examples
