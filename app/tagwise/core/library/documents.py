"""The words by which a post or a request is known: its own, completed by its item's."""

import numpy as np

from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Ints
from tagwise.core.text.addresses import page_address
from tagwise.core.text.words import MAX_WORDS, completed, split


def with_item_words(own: Ints, of_item: Ints) -> Ints:
    if not len(own):
        return of_item
    words = np.empty(2 * MAX_WORDS, np.int32)
    return words[: completed(own, of_item, words)]


def document_of(library: Library, name: str | None, title: str | None, text: str | None) -> tuple[int, Ints]:
    """The id of the item that a request names, or -1, and the request's words."""
    item = -1 if name is None else library.items.find(name)
    if item >= 0 and not (title or text):
        return item, library.catalogue.words[item]
    # The same words in the same order, whether or not somebody's private post has given the item an id.
    words = split(title, name and page_address(name), text)
    return item, with_item_words(words, library.catalogue.words[item]) if item >= 0 else words
