"""The site's own clock: its latest public posts, and its newest items."""

import numpy as np

from tagwise.core.library.corpus import UNDATED
from tagwise.core.library.latest import BY_ID, Latest
from tagwise.core.library.pool import Pool, grown
from tagwise.core.library.records import Catalogue, Posts
from tagwise.core.numeric.arrays import Doubles, Ints, Longs

UNBORN = np.inf
_HALF = 2**62


class Stream:
    """An item is born with its first public post, or at its catalogue entry's time if that is earlier."""

    def __init__(self, posts: Posts, catalogue: Catalogue, codes: Longs, item_posts: Pool, in_order: Ints) -> None:
        """`in_order` has all of `item_posts`, in order of time and id."""
        self._posts, self._catalogue, self._item_posts = posts, catalogue, item_posts
        self.version = 0
        """Rises with each change, for those who keep what they worked out from the stream."""
        self.born: Doubles = np.where(catalogue.listed, catalogue.time, UNBORN)
        self.order: Longs = codes % _HALF - _HALF
        """Breaks ties in `born`. An item's id would not do, since a private post may have set it."""
        saved = np.flatnonzero(item_posts.lengths())
        first = item_posts.rows.data[item_posts.rows.spans[saved, 0]]
        published = np.where(self.born[saved] > UNDATED, self.born[saved], UNBORN)
        self.born[saved], self.order[saved] = np.minimum(published, posts.time[first]), first
        self.voucher: Ints = np.full(len(self.born), -1, np.int32)
        """The one user on whose word each item is public, or -1 if there are several or the catalogue has it."""
        alone = (item_posts.lengths()[saved] == 1) & ~catalogue.listed[saved]
        self.voucher[saved[alone]] = posts.user[first[alone]]
        self._latest_posts, self._newest_items = Latest(in_order), self._all_items()

    @property
    def posts(self) -> Ints:
        """The latest last."""
        if self._latest_posts.exhausted:
            ids = np.sort(self._item_posts.take(np.flatnonzero(self._item_posts.lengths()))[1])
            self._latest_posts = Latest(ids[np.argsort(self._posts.time[ids], kind="stable")])
        return self._latest_posts.ids

    @property
    def items(self) -> Ints:
        """The newest last."""
        if self._newest_items.exhausted:
            self._newest_items = self._all_items()
        return self._newest_items.ids

    def count(self, post: int, step: int) -> None:
        self._latest_posts.link(post, self._posts.time, BY_ID, step)
        self.version += 1

    def date(self, item: int, code: int) -> None:
        """Work out an item's birth again, after a change to its posts or its entry."""
        self.version += 1
        catalogue, saved = self._catalogue, self._item_posts[item]
        born, order = catalogue.time.item(item) if catalogue.listed[item] else UNBORN, code % _HALF - _HALF
        if len(saved):
            order = saved.item(0)
            born = min(born if born > UNDATED else UNBORN, self._posts.time.item(order))
        self.born, self.order = grown(self.born, item + 1, UNBORN), grown(self.order, item + 1)
        self.voucher = grown(self.voucher, item + 1, -1)
        self.voucher[item] = self._posts.user[order] if len(saved) == 1 and not catalogue.listed[item] else -1
        if (born, order) != (self.born.item(item), self.order.item(item)):
            if self.born[item] < UNBORN:
                self._newest_items.link(item, self.born, self.order, -1)
            self.born[item], self.order[item] = born, order
            if born < UNBORN:
                self._newest_items.link(item, self.born, self.order, 1)

    def _all_items(self) -> Latest:
        items = np.flatnonzero(self.born < UNBORN).astype(np.int32)
        return Latest(Latest.sorted(items, self.born[items], self.order[items]))
