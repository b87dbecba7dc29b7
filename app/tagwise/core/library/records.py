"""The stored facts about posts and items, by surrogate id. Everything else in a library is derived from them."""

from dataclasses import dataclass, field

import numpy as np

from tagwise.core.library.names import Texts
from tagwise.core.library.pool import Pool, grown
from tagwise.core.library.variants import Variants
from tagwise.core.numeric.arrays import Doubles, Flags, Ints


@dataclass
class Posts:
    user: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """-1 where there is no such post."""
    item: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    time: Doubles = field(default_factory=lambda: np.zeros(0))
    private: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))
    tags: Pool = field(default_factory=lambda: Pool(np.int32))
    """Distinct and rising."""
    variants: Variants = field(default_factory=Variants)
    words: Pool = field(default_factory=lambda: Pool(np.int32))
    titles: Texts = field(default_factory=Texts)

    def cover(self, size: int) -> None:
        self.user = grown(self.user, size, -1)
        self.item = grown(self.item, size)
        self.time = grown(self.time, size)
        self.private = grown(self.private, size)
        self.tags.cover(size)


@dataclass
class Catalogue:
    titles: Texts = field(default_factory=Texts)
    words: Pool = field(default_factory=lambda: Pool(np.int32))
    """From the entry's title and text, and from the item's own address."""
    listed: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))
    hidden: Flags = field(default_factory=lambda: np.zeros(0, np.bool_))

    def cover(self, size: int) -> None:
        self.listed = grown(self.listed, size)
        self.hidden = grown(self.hidden, size)
