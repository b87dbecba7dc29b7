"""Loads a library in bulk, a chunk at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tagwise.core.library.corpus import UNDATED
from tagwise.core.library.dismissals import Dismissals
from tagwise.core.library.lexicon import Lexicon
from tagwise.core.library.library import Library
from tagwise.core.library.names import Names
from tagwise.core.library.ordering import order_rows
from tagwise.core.library.pages import Pages
from tagwise.core.library.pool import Pool
from tagwise.core.library.records import Catalogue, Posts
from tagwise.core.library.saving import place_on_pages
from tagwise.core.library.tally import packed, unpacked
from tagwise.core.library.variants import Variants
from tagwise.core.library.views import Views
from tagwise.core.numeric.arrays import Ints, Longs, offsets
from tagwise.core.numeric.compiling import bulk_kernel
from tagwise.core.text.addresses import page_address
from tagwise.core.text.words import split_many

Optionals = Sequence[str | None]


@bulk_kernel
def _by_post(post: Ints, spelling: Ints, tag_of: Ints, codes: Longs, posts: int) -> tuple[Ints, Ints]:
    """Each post's number of distinct tags, and of each the spelling with the lowest code, in order of post and tag."""
    ends = np.zeros(posts + 1, np.int64)
    for id in post:
        ends[id + 1] += 1
    for id in range(posts):
        ends[id + 1] += ends[id]
    placed = np.empty(len(post), np.int32)
    for at, id in enumerate(post):
        placed[ends[id]] = spelling[at]
        ends[id] += 1
    lengths = np.zeros(posts, np.int32)
    start = kept = 0
    for id in range(posts):
        first = kept
        for at in range(start, ends[id]):
            kept = _insert(placed, first, kept, placed[at], tag_of, codes)
        lengths[id], start = kept - first, ends[id]
    return lengths, placed[:kept]


@bulk_kernel
def _insert(spellings: Ints, first: int, end: int, spelling: int, tag_of: Ints, codes: Longs) -> int:
    at = end
    while at > first and tag_of[spellings[at - 1]] > tag_of[spelling]:
        at -= 1
    if at > first and tag_of[spellings[at - 1]] == tag_of[spelling]:
        if codes[spelling] < codes[spellings[at - 1]]:
            spellings[at - 1] = spelling
        return end
    for position in range(end, at, -1):
        spellings[position] = spellings[position - 1]
    spellings[at] = spelling
    return end + 1


def _ints(values: ArrayLike) -> Ints:
    return np.array(values, np.int32)


class LibraryBuilder:
    """Each `add_` method may be called many times, in any order."""

    def __init__(self) -> None:
        self._users, self._items, self._lexicon = Names(), Pages(), Lexicon()
        self._catalogue, self._posts = Catalogue(), Posts()
        self._tagged: list[Ints] = [_ints([])]
        self._spelled: list[Ints] = [_ints([])]
        self._dismissals: list[Longs] = [np.zeros(0, np.int64)]
        self._entry_tags: list[Longs] = [np.zeros((0, 2), np.int64)]
        self._views = Views()

    def add_users(self, ids: ArrayLike, names: Sequence[str]) -> None:
        self._users.extend(_ints(ids), names)

    def add_items(
        self,
        ids: ArrayLike,
        names: Sequence[str],
        titles: Optionals,
        texts: Optionals,
        catalogued: ArrayLike,
        hidden: ArrayLike,
        times: ArrayLike = UNDATED,
    ) -> None:
        rows, catalogue, pages = _ints(ids), self._catalogue, list(map(page_address, names))
        self._cover_items(int(rows.max(initial=0)) + 1)
        self._items.extend(rows, names, pages)
        catalogue.titles.extend(rows, titles)
        catalogue.words.extend(rows, *split_many(list(zip(titles, pages, texts, strict=True))))
        catalogue.entered[rows], catalogue.barred[rows], catalogue.time[rows] = catalogued, hidden, times

    def add_entry_tags(self, items: ArrayLike, spelling_ids: ArrayLike) -> None:
        self._entry_tags.append(np.column_stack((_ints(items), _ints(spelling_ids))))

    def add_spellings(self, ids: ArrayLike, tag_ids: ArrayLike, texts: Sequence[str]) -> None:
        if len(texts):
            self._lexicon.extend(_ints(ids), _ints(tag_ids), texts)

    def add_posts(
        self, ids: ArrayLike, users: ArrayLike, items: ArrayLike, times: ArrayLike, private: ArrayLike
    ) -> None:
        rows, posts = _ints(ids), self._posts
        posts.cover(int(rows.max(initial=0)) + 1)
        posts.user[rows], posts.address[rows], posts.time[rows], posts.private[rows] = users, items, times, private

    def add_post_words(self, ids: ArrayLike, titles: Optionals, texts: Optionals) -> None:
        documents = [(title, None, text) for title, text in zip(titles, texts, strict=True)]
        self._posts.titles.extend(_ints(ids), titles)
        self._posts.words.extend(_ints(ids), *split_many(documents))

    def add_taggings(self, post_ids: ArrayLike, spelling_ids: ArrayLike) -> None:
        self._tagged.append(_ints(post_ids))
        self._spelled.append(_ints(spelling_ids))

    def add_dismissals(self, users: ArrayLike, items: ArrayLike) -> None:
        self._dismissals.append(packed(_ints(users), _ints(items)))

    def add_views(self, users: Longs, views: Longs) -> None:
        """Rows of (page, expires, shown). All of a user's come in one call."""
        order = np.argsort(users)
        owners, starts = np.unique(users[order], return_index=True)
        for user, rows in zip(owners.tolist(), np.split(views[order], starts)[1:], strict=True):
            self._views.put(user, rows)

    def build(self) -> Library:
        self._users.index()
        self._items.index()
        self._lexicon.cover(0, 0)
        self._lexicon.index()
        self._cover_items(1)
        self._place_taggings()
        self._place_entry_tags()
        for tags in self._posts.tags, self._catalogue.tags:
            order_rows(tags.rows, self._lexicon.tags.codes)
        place_on_pages(self._posts, self._catalogue, self._items)
        dismissed = Dismissals(self._items, np.concatenate(self._dismissals))
        return Library(self._users, self._items, self._lexicon, self._catalogue, self._posts, dismissed, self._views)

    def _cover_items(self, size: int) -> None:
        self._catalogue.cover(size)
        self._items.cover(len(self._catalogue.listed))

    def _place_entry_tags(self) -> None:
        items, spellings = np.concatenate(self._entry_tags).T
        items, tags = unpacked(np.unique(packed(items, self._lexicon.tag_of[spellings])))
        self._catalogue.tags = Pool.of(np.bincount(items), tags)

    def _place_taggings(self) -> None:
        post, spelling, tag_of = np.concatenate(self._tagged), np.concatenate(self._spelled), self._lexicon.tag_of
        self._tagged, self._spelled = [], []
        if post.max(initial=-1) >= len(self._posts.user) or (tag_of[spelling] < 0).any():
            raise ValueError("a tagging refers to a post or spelling that was not added")
        lengths, spellings = _by_post(post, spelling, tag_of, self._lexicon.spellings.codes, len(self._posts.user))
        del post, spelling
        variants = np.flatnonzero(self._lexicon.variant[spellings])
        owners = offsets(lengths).searchsorted(variants, "right") - 1
        self._posts.variants = Variants.of(owners, spellings[variants])
        self._posts.tags = Pool.of(lengths, tag_of[spellings])
