"""Items by page: the stored ids that are variants of one address share all their evidence.

An *address* is a stored item, as written. A page takes the id of one of its addresses, and every array by item is
by page. Only public facts choose that id and the spelling that is shown, so a private variant changes neither.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tagwise.core.library.names import Texts
from tagwise.core.numeric.arrays import NO_IDS, Flags, Ints, Longs, lengthened
from tagwise.core.text.addresses import code_of, page_address, page_code


class Pages:
    def __init__(self) -> None:
        self.addresses = Texts()
        self.codes: Longs = np.zeros(0, np.int64)
        """A hash of each address's page, which does not depend on what else is stored."""
        self.page_of: Ints = np.zeros(0, np.int32)
        self.variants: dict[int, list[int]] = {}
        """The addresses of each page that has several."""
        self._learned: Longs = np.zeros(0, np.int64)
        self._shown: Ints = np.zeros(0, np.int32)
        self._sorted_codes, self._sorted_ids = np.zeros(0, np.int64), np.zeros(0, np.int32)
        self._later: dict[int, int] = {}

    def cover(self, size: int) -> None:
        """Grow to the size of the catalogue's arrays, which have room to spare."""
        if size > len(self.codes):
            added = np.arange(len(self.codes), size, dtype=np.int32)
            self.codes = lengthened(self.codes, size)
            self.page_of, self._shown = np.append(self.page_of, added), np.append(self._shown, added)

    def extend(self, ids: Ints, names: Sequence[str], page_addresses: Sequence[str]) -> None:
        self.addresses.extend(ids, names)
        self.codes[ids] = np.fromiter(map(code_of, page_addresses), np.int64, len(ids))

    def index(self) -> None:
        """Make the bulk-loaded addresses findable, and group the variants. Each group has yet to `elect`."""
        ids = np.flatnonzero(self.addresses.pool.lengths()).astype(np.int32)
        ids = self._sorted_ids = ids[np.argsort(self.codes[ids], kind="stable")]
        codes = self._sorted_codes = self.codes[ids]
        later = np.flatnonzero(codes[1:] == codes[:-1]) + 1
        firsts = self.page_of[ids[later]] = ids[codes.searchsorted(codes[later])]
        for first, other in zip(firsts.tolist(), ids[later].tolist(), strict=True):
            self.variants.setdefault(first, [first]).append(other)

    def put(self, id: int, name: str, page_address: str) -> int:
        """Learn an address, and return its page."""
        if not len(self.addresses.pool[id]):
            self.addresses.put(id, name)
            if (code := code_of(page_address)) != self.codes.item(id):
                self._join(id, code)
        return self.page_of.item(id)

    def _join(self, id: int, code: int) -> None:
        self.codes[id] = code
        if (page := self.with_code(code)) < 0:
            self._later[code] = id
        else:
            self.page_of[id] = page
            self.variants.setdefault(page, [page]).append(id)

    def recall(self, learned: Longs) -> list[int]:
        """Take the code that a model has for each id, or 0. Return the pages that it knows by another id than theirs.

        An id whose address is no longer stored joins its page without one, as if a private post had kept it.
        """
        self._learned, ids = learned, np.flatnonzero(learned)
        missing = ids[self.codes[ids] == 0]
        alone = self.with_codes(learned[missing]) < 0
        self.codes[missing] = learned[missing]
        self._later.update(zip(learned[missing[alone]].tolist(), missing[alone].tolist(), strict=True))
        for id in missing[~alone].tolist():
            self._join(id, learned.item(id))
        pages: list[int] = np.unique(self.page_of[ids[self.page_of[ids] != ids]]).tolist()
        return pages

    def address_of(self, page: int) -> str:
        """What all the variants of a page have in common."""
        return page_address(max(map(self.addresses.name, self.variants[page])))

    def has_variants(self, address: int) -> bool:
        return self.page_of.item(address) in self.variants

    def with_code(self, code: int) -> int:
        if (later := self._later.get(code)) is not None:
            return self.page_of.item(later)
        at = int(self._sorted_codes.searchsorted(code))
        found = at < len(self._sorted_codes) and self._sorted_codes.item(at) == code
        return self.page_of.item(self._sorted_ids.item(at)) if found else -1

    def with_codes(self, codes: Longs) -> Ints:
        ids = np.full(len(codes), -1, np.int32)
        if len(self._sorted_codes):
            at = np.minimum(self._sorted_codes.searchsorted(codes), len(self._sorted_codes) - 1)
            ids = np.where(self._sorted_codes[at] == codes, self._sorted_ids[at], ids)
        if self._later:
            missing = np.flatnonzero(ids < 0)
            ids[missing] = [self._later.get(code, -1) for code in codes[missing].tolist()]
        return np.where(ids >= 0, self.page_of[ids], ids)

    def find(self, name: str) -> int:
        """The page of any spelling of an address, stored or not, or -1."""
        return self.with_code(page_code(name))

    def known(self, names: Sequence[str]) -> Ints:
        """The distinct pages of those names that have one, in their order."""
        if not names:
            return NO_IDS
        ids = self.with_codes(np.fromiter(dict.fromkeys(map(page_code, names)), np.int64))
        return ids[ids >= 0]

    def name(self, page: int) -> str:
        """What everyone may call a public page. The author of a post sees the post's own address."""
        return self.addresses.name(self._shown.item(page) if 0 <= page < len(self._shown) else page)

    def many(self, pages: Ints) -> list[str]:
        return self.addresses.many(self._shown.take(pages))

    def elect(self, page: int, entered: Flags, posted: Sequence[int]) -> int:
        """Choose the id and the spelling of a page with variants, and return the id.

        `posted` has an address for each user with a public post, in order of arrival. The catalogue's address wins.
        Else the first post gives the id, which a model relies on and no later post can change, and most users give
        the spelling. A page that is not public has the id by which the model knows it, if it does.
        """
        variants = self.variants.pop(page)
        if entries := [address for address in variants if entered[address]]:
            page = shown = min(entries, key=self.addresses.name)
        elif posted:
            page, shown = posted[0], Counter(posted).most_common(1)[0][0]
        else:
            learned = (id for id in variants if id < len(self._learned) and self._learned[id])
            page = shown = next(learned, page)
        self.variants[page], self.page_of[variants], self._shown[page] = variants, page, shown
        return page
