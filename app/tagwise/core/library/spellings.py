"""Which spelling of a tag an answer uses: the official one, else the asker's own, else that of most accounts."""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.lexicon import Lexicon
from tagwise.core.library.pool import Ragged, grown, row_of
from tagwise.core.library.tally import count_of
from tagwise.core.library.user_counts import UserCounts, Uses
from tagwise.core.numeric.arrays import Flags, Ints, Longs
from tagwise.core.numeric.compiling import fixed_kernel, inlined, kernel


class _Tables(NamedTuple):
    spellings_of: Ragged
    variant: Flags
    texts: Ragged
    accounts: Ints
    """How many accounts write each spelling in public."""
    posts: Ints
    """On how many public posts."""


@kernel
def _uses(spelling: int, tag: int, tables: _Tables, tags: Longs, variants: Longs) -> int:
    """One user's uses of a spelling. The usual one has what the variants leave."""
    if tables.variant[spelling]:
        return count_of(variants, spelling)
    uses = count_of(tags, tag)
    for other in row_of(tables.spellings_of, tag):
        uses -= count_of(variants, other)
    return uses


@inlined
def _sorts_later(texts: Ragged, one: int, other: int) -> bool:
    """The last tie-break, by which small letters win. An id would tell which spelling was written first, in private."""
    spans, letters = texts
    at, then = spans[one, 0], spans[other, 0]
    while at < spans[one, 1] and then < spans[other, 1] and letters[at] == letters[then]:
        at, then = at + 1, then + 1
    return bool(at < spans[one, 1] and (then == spans[other, 1] or letters[at] > letters[then]))


@fixed_kernel
def _choose(tags: Ints, tables: _Tables, own_tags: Longs, own_variants: Longs, official: Ints, shown: Flags) -> Ints:
    chosen = np.full(len(tags), -1, np.int32)
    for at, tag in enumerate(tags):
        if 0 <= tag < len(shown) and shown[tag]:
            chosen[at], most = official[tag] - 1, (0, 0, 0)
            for spelling in row_of(tables.spellings_of, -1 if official[tag] else tag):
                own = _uses(spelling, tag, tables, own_tags, own_variants)
                merit = own + 0, tables.accounts[spelling] + 0, tables.posts[spelling] + 0  # All as 64 bits
                tied = merit == most and chosen[at] >= 0 and _sorts_later(tables.texts, spelling, chosen[at])
                if merit > most or tied:
                    chosen[at], most = spelling, merit
    return chosen


@kernel
def _spelling_on_post(tag: int, variants: Ints, tag_of: Ints, tables: _Tables) -> int:
    for spelling in variants:
        if tag_of[spelling] == tag:
            return int(spelling)
    for spelling in row_of(tables.spellings_of, tag):
        if not tables.variant[spelling]:
            return int(spelling)
    return -1


@fixed_kernel
def _count_public(tags: Ints, variants: Ints, tag_of: Ints, tables: _Tables, own: tuple[Longs, ...], step: int) -> None:
    """`own` holds the author's tallies after the change: all tags and variants, then the private ones."""
    for tag in tags:
        spelling = _spelling_on_post(tag, variants, tag_of, tables)
        uses = _uses(spelling, tag, tables, own[0], own[1]) - _uses(spelling, tag, tables, own[2], own[3])
        tables.posts[spelling] += step
        tables.accounts[spelling] += step * (uses == (step > 0))


class Spellings:
    def __init__(self, lexicon: Lexicon, tags: UserCounts, public_tags: Any, of_variants: Uses) -> None:
        self._lexicon, self._tags, self.variants = lexicon, tags, UserCounts(of_variants)
        size, variants, tag_limit = len(lexicon.tag_of), of_variants.public, public_tags.shape[1]
        usual = np.flatnonzero(~lexicon.variant & (lexicon.tag_of >= 0))
        as_tags = sp.csr_matrix((variants.data, lexicon.tag_of[variants.indices], variants.indptr), public_tags.shape)
        left = public_tags - as_tags if variants.nnz else public_tags
        self._accounts: Ints = np.bincount(variants.indices, minlength=size).astype(np.int32)
        self._posts: Ints = np.bincount(variants.indices, variants.data, size).astype(np.int32)
        self._accounts[usual] = np.bincount(left.indices, minlength=tag_limit)[lexicon.tag_of[usual]]
        self._posts[usual] = np.bincount(left.indices, left.data, tag_limit)[lexicon.tag_of[usual]]

    @property
    def _tables(self) -> _Tables:
        lexicon = self._lexicon
        rows, texts = lexicon.spellings_of.rows, lexicon.spellings.pool.rows
        return _Tables(rows, lexicon.variant, texts, self._accounts, self._posts)

    def cover(self) -> None:
        self._accounts = grown(self._accounts, len(self._lexicon.tag_of))
        self._posts = grown(self._posts, len(self._lexicon.tag_of))

    def count(self, user: int, tags: Ints, variants: Ints, private: bool, step: int) -> None:
        """The tallies of tags have taken the change already."""
        self.variants.count(user, variants, private, step)
        if not private:
            own = self._tags.all[user], self.variants.all[user], self._tags.private[user], self.variants.private[user]
            _count_public(tags, variants, self._lexicon.tag_of, self._tables, own, step)

    def choose(self, tags: Ints, user: int, official: Ints, shown: Flags) -> list[str]:
        chosen = _choose(tags, self._tables, self._tags.all[user], self.variants.all[user], official, shown)
        return self._lexicon.spellings.many(chosen)
