"""The stored facts about posts and items, by surrogate id. Everything else in a library is derived from them."""

from dataclasses import dataclass, field

import numpy as np

from tagwise.core.library.corpus import UNDATED
from tagwise.core.library.names import Texts
from tagwise.core.library.pool import Pool, grown
from tagwise.core.library.variants import Variants
from tagwise.core.numeric.arrays import Doubles, Flags, Ints


@dataclass
class Posts:
    user: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """-1 where there is no such post."""
    item: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """The page."""
    address: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """The item as it was written."""
    time: Doubles = field(default_factory=lambda: np.zeros(0))
    private: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))
    tags: Pool = field(default_factory=lambda: Pool(np.int32))
    """Distinct, and in order of their codes."""
    variants: Variants = field(default_factory=Variants)
    words: Pool = field(default_factory=lambda: Pool(np.int32))
    titles: Texts = field(default_factory=Texts)

    def cover(self, size: int) -> None:
        self.user = grown(self.user, size, -1)
        self.item = grown(self.item, size)
        self.address = grown(self.address, size)
        self.time = grown(self.time, size)
        self.private = grown(self.private, size)
        self.tags.cover(size)


@dataclass
class Catalogue:
    """Entries are by address. A page in the catalogue has the id of its entry, so they are by page as well."""

    titles: Texts = field(default_factory=Texts)
    words: Pool = field(default_factory=lambda: Pool(np.int32))
    """From the entry's title and text, and from the item's own address."""
    tags: Pool = field(default_factory=lambda: Pool(np.int32))
    """Distinct, and in order of their codes."""
    time: Doubles = field(default_factory=lambda: np.zeros(0))
    entered: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))
    barred: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))
    """Whether each address has an entry, and whether it is hidden."""
    listed: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))
    hidden: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))
    """The same for each page, by any of its addresses."""

    def cover(self, size: int) -> None:
        size += 1  # The last id stays unused.
        self.time = grown(self.time, size, UNDATED)
        self.entered, self.barred = grown(self.entered, size), grown(self.barred, size)
        self.listed, self.hidden = grown(self.listed, size), grown(self.hidden, size)
