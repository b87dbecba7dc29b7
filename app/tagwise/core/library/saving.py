"""Who has saved each item in public, and with which tags.

A user who holds several variants of a page has one voice on it: their first post stands for them, with all their tags.
"""

from collections.abc import Iterator

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.pages import Pages
from tagwise.core.library.records import Catalogue, Posts
from tagwise.core.library.tally import packed
from tagwise.core.numeric.arrays import Flags, Ints


def voices(corpus: Corpus, pages: Pages) -> Flags:
    """Whether each post is public, and the first by id of its user's public posts on its page."""
    counted = ~corpus.private
    rows = np.flatnonzero(counted & _with_variants(pages, corpus.item))
    rows = rows[np.argsort(corpus.post[rows])]
    _, first = np.unique(packed(corpus.user[rows], corpus.item[rows]), return_index=True)
    counted[np.delete(rows, first)] = False
    return counted


def other_variants(posts: Posts, own: Ints, post: int) -> list[int]:
    """The other public posts, among a user's own, on the page of one of them."""
    others: list[int] = own[(posts.item[own] == posts.item[post]) & ~posts.private[own] & (own != post)].tolist()
    return others


def place_on_pages(posts: Posts, catalogue: Catalogue, pages: Pages) -> None:
    """Elect every page of a library that is being loaded, and point posts and flags at pages."""
    posted = dict(_posted(posts, pages))
    for group in list(pages.variants):
        pages.elect(group, catalogue.entered, posted.get(group, ()))
    posts.item = pages.page_of[posts.address]
    catalogue.listed = catalogue.entered & (pages.page_of == np.arange(len(pages.page_of)))
    catalogue.hidden[pages.page_of[catalogue.barred]] = True


def _with_variants(pages: Pages, items: Ints) -> Flags:
    several = np.zeros(len(pages.page_of), np.bool_)
    several[list(pages.variants)] = True
    return several[items]


def _posted(posts: Posts, pages: Pages) -> Iterator[tuple[int, list[int]]]:
    group = pages.page_of[posts.address]
    ids = np.flatnonzero((posts.user >= 0) & ~posts.private & _with_variants(pages, group))
    by_user: dict[int, dict[int, int]] = {}
    for page, user, address in zip(
        *(column[ids].tolist() for column in (group, posts.user, posts.address)), strict=True
    ):
        by_user.setdefault(page, {}).setdefault(user, address)
    return ((page, list(addresses.values())) for page, addresses in by_user.items())
