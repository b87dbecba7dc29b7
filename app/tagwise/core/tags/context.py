"""One request for tags, by id, and all that signals read to answer it."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tagwise.core.library.documents import with_item_words
from tagwise.core.library.history import future_first
from tagwise.core.library.library import Library, PostColumns
from tagwise.core.library.meanings import post_row
from tagwise.core.library.vectors import ITEM, POST
from tagwise.core.model.served import ServedModel, Standing
from tagwise.core.numeric.arrays import Ints, Longs
from tagwise.core.text.embeddings import NO_VECTOR, Vector
from tagwise.core.text.passages import Page

WELL_KNOWN = 3
"""An item with so many savers has tags of its own, so others' posts on other items are not searched."""
_Found = TypeVar("_Found")


class TagCase(NamedTuple):
    user: int
    item: int
    at: float
    chosen: Ints
    """Distinct and rising."""
    words: Ints
    typed: Mapping[int, str] = MappingProxyType({})
    """The chosen tags as the request spelled them."""
    vector: Vector = NO_VECTOR
    page: Page = Page(None)
    """The words as they were written, so far as they are known."""


def is_well_known(library: Library, item: int, words: Ints) -> bool:
    """Whether the crowd's tags describe the item, and the request has no words but the catalogue's."""
    if library.tagged.taggers_of(item) < WELL_KNOWN:
        return False
    listed = library.catalogue.words[item]
    return words.tobytes() == listed.tobytes() or sorted(words.tolist()) == sorted(listed.tolist())


class TagContext(NamedTuple):
    case: TagCase
    library: Library
    model: ServedModel
    standing: Standing
    posts: PostColumns
    history: Ints
    """The user's posts that have tags, oldest first. Those dated after the request count as the oldest."""
    own_tags: Longs
    """The user's row of the tally of tags."""
    well_known: bool
    """Searching posts by words and by meaning costs more than all else, and adds under 1% of F1@5 for such an item. So
    neither is done, and the case is left with no vector."""
    found: dict[Any, Any]

    @classmethod
    def of(cls, library: Library, model: ServedModel, case: TagCase) -> "TagContext":
        history = future_first(library.tagged.user_posts[case.user], library.posts.time, case.at)
        own = history, library.vocabulary.user_tags[case.user]
        well_known = is_well_known(library, case.item, case.words)
        case = case._replace(vector=NO_VECTOR) if well_known and len(case.vector) else case
        return cls(case, library, model, model.standing(library, case.user), library.columns, *own, well_known, {})

    @property
    def searches_words(self) -> bool:
        return not self.well_known and len(self.case.words) > 0

    def once(self, find: Callable[["TagContext"], _Found]) -> _Found:
        """What a function finds for this request. It runs for the first signal that asks."""
        if find not in self.found:
            self.found[find] = find(self)
        return self.found[find]  # type: ignore[no-any-return]


def case_of(library: Library, post: int, chosen: Sequence[int] = (), with_item: bool = True) -> TagCase:
    """The request that would have been made while this post was being written."""
    posts = library.posts
    item = int(posts.item[post]) if with_item else -1
    words = with_item_words(posts.words[post if with_item else -1], library.catalogue.words[item])
    case = TagCase(int(posts.user[post]), item, float(posts.time[post]), np.array(sorted(chosen), np.int32), words)
    if not with_item:
        return case
    vectors, title = library.vectors, posts.titles.name(post) or library.catalogue.titles.name(item)
    vector = vectors.at(post_row(vectors.rows[POST], vectors.rows[ITEM], post, item))
    return case._replace(vector=vector, page=Page(title, library.items.addresses.name(int(posts.address[post]))))
