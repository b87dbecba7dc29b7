"""The current posts and the live counts over them.

A library that took changes one at a time equals one built afresh from the same posts.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from tagwise.core.library import tally
from tagwise.core.library.corpus import UNDATED, Corpus
from tagwise.core.library.dismissals import Dismissals
from tagwise.core.library.leaders import Leaders
from tagwise.core.library.lexicon import Lexicon
from tagwise.core.library.names import Names
from tagwise.core.library.ordering import order_row
from tagwise.core.library.pages import Pages
from tagwise.core.library.pool import Pool, Ragged, grown
from tagwise.core.library.records import Catalogue, Posts
from tagwise.core.library.saving import other_variants, voices
from tagwise.core.library.stream import Stream
from tagwise.core.library.tagged import Tagged
from tagwise.core.library.timelines import link, timelines_of
from tagwise.core.library.user_counts import Uses
from tagwise.core.library.variants import Variants
from tagwise.core.library.vectors import ITEM, NONE, POST, TAG, Vectors
from tagwise.core.library.views import Views
from tagwise.core.library.vocabulary import Curation, Vocabulary
from tagwise.core.numeric.arrays import Array, Doubles, Flags, Ints, Longs, offsets
from tagwise.core.text.addresses import page_address
from tagwise.core.text.folding import fold
from tagwise.core.text.passages import Page, tag_page
from tagwise.core.text.words import split

POPULAR_ITEMS = 192


class PostColumns(NamedTuple):
    """Posts as compiled loops read them."""

    user: Ints
    item: Ints
    time: Doubles
    private: Flags
    tags: Ragged


class Library:
    def __init__(
        self,
        users: Names,
        items: Pages,
        lexicon: Lexicon,
        catalogue: Catalogue,
        posts: Posts,
        dismissed: Dismissals,
        views: Views,
    ) -> None:
        self.users, self.items, self.lexicon = users, items, lexicon
        self.catalogue, self.posts, self.dismissed, self.views = catalogue, posts, dismissed, views
        corpus = self.corpus()
        shared, voiced = ~corpus.private, voices(corpus, items)
        self.user_posts = timelines_of(corpus.post, corpus.user, corpus.user_limit)
        """Each user's posts, oldest first."""
        self.item_posts = timelines_of(corpus.post[voiced], corpus.item[voiced], corpus.item_limit)
        """Each item's public posts, one for each user, oldest first."""
        self.stream = Stream(posts, catalogue, items.codes, self.item_posts, corpus.post[voiced])
        self.item_tags = tally.tally_of(corpus.public.item_tags)
        self.savers: Ints = np.bincount(corpus.item[voiced], minlength=corpus.item_limit).astype(np.int32)
        """The number of users with a public post on each item."""
        self.shared_posts: Ints = np.bincount(corpus.user[shared], minlength=corpus.user_limit).astype(np.int32)
        """Each user's number of public posts."""
        self.public_posts = int(shared.sum())
        self.tag_counts: Ints = np.asarray(corpus.user_tags.sum(1, dtype=np.float64)).ravel().astype(np.int32)
        """Each user's number of taggings, private ones included."""
        self.vocabulary = Vocabulary(lexicon, *self.uses_in(corpus, posts.variants))
        self.vectors = Vectors()
        self.tagged = Tagged(corpus)
        self.merged: dict[int, int] = {}
        """The tag that each merged tag counts as."""
        self._leaders = Leaders(POPULAR_ITEMS)

    @property
    def columns(self) -> PostColumns:
        posts = self.posts
        return PostColumns(posts.user, posts.item, posts.time, posts.private, posts.tags.rows)

    def corpus(self) -> Corpus:
        posts = self.posts
        ids = np.flatnonzero(posts.user >= 0).astype(np.int32)
        return self.corpus_of(ids[np.argsort(posts.time[ids], kind="stable")], posts.tags)

    def corpus_of(self, ids: Ints, post_tags: Pool) -> Corpus:
        posts = self.posts
        columns = ids, posts.user[ids], posts.item[ids], posts.time[ids], posts.private[ids]
        lengths, keys = post_tags.take(ids)
        shape = len(ids), len(self.lexicon.skeleton)
        tags = sp.csr_matrix((np.ones(len(keys), np.float32), keys, offsets(lengths)), shape=shape)
        tags.sort_indices()
        return Corpus(*columns, tags, max(1, len(self.users.pool.rows.spans)), max(1, len(self.catalogue.listed)))

    def uses_in(self, corpus: Corpus, variants: Variants) -> tuple[Uses, Uses]:
        """Those of tags, and those of variant spellings."""
        spelled = variants.matrix(len(self.posts.user), len(self.lexicon.tag_of))[corpus.post]
        return Uses.of(corpus), Uses.of(replace(corpus, tags=spelled))

    def tag_count(self, user: int) -> int:
        return self.tag_counts.item(user) if 0 <= user < len(self.tag_counts) else 0

    def popular_items(self) -> Ints:
        return self._leaders.of(self.savers, self.items.codes)

    def are_public(self, items: Ints | slice) -> Flags:
        """Whether each item has a public post or a catalogue entry. It may be hidden all the same."""
        return self.catalogue.listed[items] | (self.savers[items] > 0)

    def public_items(self) -> Flags:
        return self.are_public(slice(len(self.catalogue.listed)))

    def sizes(self) -> dict[str, int]:
        posts, posts_a_user = self.posts, self.user_posts.lengths()
        items = self.public_items()
        private = np.flatnonzero(posts.private)
        items[posts.item[private[posts.user[private] >= 0]]] = True
        return {
            "users": int(np.count_nonzero(posts_a_user)),
            "items": int(np.count_nonzero(items)),
            "tags": int(np.count_nonzero(self.vocabulary.uses)),
            "posts": int(posts_a_user.sum()),
            "taggings": int(self.tag_counts.sum()),
        }

    def without(self, post_ids: Array) -> "Library":
        """The same library less some posts, for holding them out. Only `copy_post` may change it."""
        posts = replace(self.posts, user=self.posts.user.copy())
        posts.user[post_ids] = -1
        less = Library(self.users, self.items, self.lexicon, self.catalogue, posts, self.dismissed, self.views)
        less.vectors = self.vectors
        return less

    def copy_post(self, source: "Library", post: int) -> None:
        if self.posts.user[post] < 0:
            self.posts.user[post] = source.posts.user[post]
            self._count(post, 1)

    def put_user(self, id: int, name: str) -> None:
        self.users.put(id, name)
        self.tag_counts = grown(self.tag_counts, id + 1)
        self.shared_posts = grown(self.shared_posts, id + 1)

    def remove_user(self, id: int) -> None:
        for post in self.user_posts[id][::-1].tolist():
            self.remove_post(post)
        self.dismissed.clear(id)
        self.views.clear(id)
        self.vectors.recent.clear()
        self.users.put(id, None)

    def put_item(
        self,
        id: int,
        name: str,
        title: str | None,
        text: str | None,
        catalogued: bool,
        hidden: bool,
        time: float = UNDATED,
        spelling_ids: Sequence[int] = (),
    ) -> None:
        catalogue, address = self.catalogue, page_address(name)
        self._cover_item(id)
        catalogue.titles.put(id, title)
        catalogue.words[id] = split(title, address, text)
        self.vectors.note(ITEM, id, Page(title, name, text))
        if len(spelling_ids) or len(catalogue.tags[id]):
            catalogue.tags[id] = np.unique(self.lexicon.tag_of[list(spelling_ids)])
            order_row(catalogue.tags.rows, id, self.lexicon.tags.codes)
        catalogue.entered[id], catalogue.barred[id], catalogue.time[id] = catalogued, hidden, time
        catalogue.listed[id], catalogue.hidden[id] = catalogued, hidden
        page = self._elect(self.items.put(id, name, address))
        self.stream.date(page, self.items.codes.item(page))

    def _cover_item(self, id: int) -> None:
        self.catalogue.cover(id + 1)
        self.items.cover(len(self.catalogue.listed))
        self.savers = grown(self.savers, len(self.catalogue.listed))

    def recall_pages(self, learned: Longs) -> None:
        """Give withdrawn pages the ids that a model knows. Else the private variants that remain would choose."""
        last = int(np.flatnonzero(learned).max(initial=0))
        self._cover_item(last)
        for page in self.items.recall(learned):
            self._elect(page)
        self.stream.date(last, self.items.codes.item(last))

    def put_spelling(self, id: int, tag: int, text: str) -> None:
        self.lexicon.put(id, tag, text)
        self.vocabulary.add(tag)
        if self.vectors.width and self.vectors.row(TAG, tag) == NONE:
            self.vectors.note(TAG, tag, self.tag_page(tag))

    def tag_page(self, tag: int) -> Page:
        """The words that a tag's vector is made from."""
        return tag_page(self.lexicon.tags.name(tag), self.vocabulary.official.get(tag))

    def curate(self, curation: Curation) -> None:
        """Take up the site's vocabulary, whose spellings have been put."""
        before = self.vocabulary.official
        self.vocabulary.curate(curation)
        for tag in {tag for tag, _ in before.items() ^ self.vocabulary.official.items()}:
            self.vectors.note(TAG, tag, self.tag_page(tag))

    def alias(self, text: str, tag: int) -> None:
        self.lexicon.aliases[fold(text)] = tag

    def dismiss(self, user: int, item: int, dismissed: bool) -> None:
        self.dismissed.put(user, item, dismissed)

    def put_post(
        self,
        id: int,
        user: int,
        item: int,
        time: float,
        private: bool,
        spelling_ids: Sequence[int],
        title: str | None,
        text: str | None,
    ) -> None:
        """`item` is the address as written. A post that names an unknown id is refused, and changes nothing."""
        spellings = np.sort(np.asarray(spelling_ids, np.int32))
        self._check(id, user, item, time, spellings)
        spellings = spellings[self.lexicon.spellings.codes[spellings].argsort()]
        words = split(title, None, text)
        self._take_out(id)
        posts, page = self.posts, self.items.page_of.item(item)
        posts.cover(id + 1)
        posts.user[id], posts.time[id], posts.private[id] = user, time, private
        posts.item[id], posts.address[id] = page, item
        posts.tags[id], first = np.unique(self.lexicon.tag_of[spellings], return_index=True)
        order_row(posts.tags.rows, id, self.lexicon.tags.codes)
        posts.variants[id] = spellings[first][self.lexicon.variant[spellings[first]]]
        posts.words[id] = words
        posts.titles.put(id, title)
        self.vectors.note(POST, id, Page(title, self.items.addresses.name(item) if title or text else None, text))
        self._count(id, 1)
        self._elect(page)

    def _check(self, id: int, user: int, item: int, time: float, spellings: Ints) -> None:
        """Compiled loops check no bounds, so an id without a place would have them write anywhere."""
        tag_of = self.lexicon.tag_of
        if id < 0 or np.isnan(time):
            raise ValueError(f"post {id} has no valid id or time")
        if not (len(self.users.pool[user]) and len(self.items.addresses.pool[item])):
            raise LookupError(f"post {id} names user {user} or item {item}, which was not put")
        if len(spellings) and (spellings[0] < 0 or spellings[-1] >= len(tag_of) or tag_of[spellings].min() < 0):
            raise LookupError(f"post {id} names a spelling that was not put")

    def remove_post(self, id: int) -> None:
        if self._take_out(id):
            self.vectors.drop(POST, id)
            self._elect(self.posts.item.item(id))

    def _take_out(self, id: int) -> bool:
        posts = self.posts
        if not 0 <= id < len(posts.user) or posts.user[id] < 0:
            return False
        self._count(id, -1)
        posts.user[id] = -1
        for pool in posts.tags, posts.variants, posts.words, posts.titles.pool:
            pool.clear(id)
        return True

    def _elect(self, page: int) -> int:
        """Settle a page that may have variants, and return its id, to which its posts move if it has changed."""
        posts, catalogue = self.posts, self.catalogue
        if (variants := self.items.variants.get(page)) is None:
            return page
        elected = self.items.elect(page, catalogue.entered, posts.address[np.sort(self.item_posts[page])].tolist())
        catalogue.listed[variants] = catalogue.hidden[variants] = False
        catalogue.listed[elected] = catalogue.entered[elected]
        catalogue.hidden[elected] = catalogue.barred[variants].any()
        if not len(self.items.addresses.pool[elected]):
            catalogue.words[elected] = split(None, self.items.address_of(elected), None)
        if elected != page:
            for post in np.flatnonzero((posts.item == page) & (posts.user >= 0)).tolist():
                self._count(post, -1)
                posts.item[post] = elected
                self._count(post, 1)
            for item in page, elected:
                self.stream.date(item, self.items.codes.item(item))
        return elected

    def _count(self, post: int, step: int) -> None:
        posts = self.posts
        user, item, private = int(posts.user[post]), int(posts.item[post]), bool(posts.private[post])
        tags = posts.tags[post]
        link(self.user_posts, user, post, posts.time, step)
        if len(tags):
            self.tagged.count(user, post, private, posts.time, step)
        self.tag_counts[user] += step * len(tags)
        self.vocabulary.count(user, tags, posts.variants[post], private, step)
        if not private:
            self.shared_posts[user] += step
            self.public_posts += step
            others = other_variants(posts, self.user_posts[user], post) if self.items.has_variants(item) else []
            before, after = (others, [*others, post]) if step > 0 else ([*others, post], others)
            self._count_voice(item, before, -1)
            self._count_voice(item, after, 1)
            self.stream.date(item, self.items.codes.item(item))

    def _count_voice(self, item: int, held: list[int], step: int) -> None:
        """Count one user's public posts on a page as one."""
        if held:
            posts, first = self.posts, min(held)
            tags = posts.tags[first] if len(held) == 1 else np.unique(posts.tags.take(np.array(held))[1])
            link(self.item_posts, item, first, posts.time, step)
            self.stream.count(first, step)
            tally.count(self.item_tags, item, tags, step)
            self.savers[item] += step
            self.tagged.count_tagger(item, step * bool(len(tags)))
            self._leaders.changed(item, int(self.savers[item]), step)
