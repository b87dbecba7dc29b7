"""One request for tags, by id, and all that signals read to answer it."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from tagwise.core.library.documents import with_item_words
from tagwise.core.library.library import Library, PostColumns
from tagwise.core.model.served import ServedModel, Standing
from tagwise.core.numeric.arrays import Ints, Longs


class TagCase(NamedTuple):
    user: int
    item: int
    at: float
    chosen: Ints
    """Distinct and rising."""
    words: Ints
    typed: Mapping[int, str] = MappingProxyType({})
    """The chosen tags as the request spelled them."""


class TagContext(NamedTuple):
    case: TagCase
    library: Library
    model: ServedModel
    standing: Standing
    posts: PostColumns
    history: Ints
    """The user's posts, oldest first."""
    own_tags: Longs
    """The user's row of the tally of tags."""

    @classmethod
    def of(cls, library: Library, model: ServedModel, case: TagCase) -> "TagContext":
        own = library.user_posts[case.user], library.vocabulary.user_tags[case.user]
        return cls(case, library, model, model.standing(library, case.user), library.columns, *own)


def case_of(library: Library, post: int, chosen: Sequence[int] = (), with_item: bool = True) -> TagCase:
    """The request that would have been made while this post was being written."""
    posts = library.posts
    item = int(posts.item[post]) if with_item else -1
    words = with_item_words(posts.words[post if with_item else -1], library.catalogue.words[item])
    return TagCase(int(posts.user[post]), item, float(posts.time[post]), np.array(sorted(chosen), np.int32), words)
