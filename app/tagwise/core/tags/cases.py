"""One request for tags, by id."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tagwise.core.library.library import Library, PostColumns
from tagwise.core.numeric.arrays import Ints, Longs
from tagwise.core.text.words import MAX_WORDS, completed

if TYPE_CHECKING:
    from tagwise.core.model.served import ServedModel, Standing


class TagCase(NamedTuple):
    user: int
    item: int
    at: float
    chosen: Ints
    """Distinct and rising."""
    words: Ints


class TagScene(NamedTuple):
    """A case with all that signals read to answer it."""

    case: TagCase
    library: Library
    model: "ServedModel"
    standing: "Standing"
    posts: PostColumns
    history: Ints
    """The user's posts, oldest first."""
    own_tags: Longs
    """The user's row of the tally of tags."""


def with_item_words(own: Ints, of_item: Ints) -> Ints:
    if not len(own):
        return of_item
    words = np.empty(2 * MAX_WORDS, np.int32)
    return words[: completed(own, of_item, words)]


def case_of(library: Library, post: int, chosen: Sequence[int] = (), with_item: bool = True) -> TagCase:
    """The request that would have been made while this post was being written."""
    posts = library.posts
    item = int(posts.item[post]) if with_item else -1
    words = with_item_words(posts.words[post if with_item else -1], library.catalogue.words[item])
    return TagCase(int(posts.user[post]), item, float(posts.time[post]), np.array(sorted(chosen), np.int32), words)
