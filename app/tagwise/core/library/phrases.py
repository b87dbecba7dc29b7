"""The index in which runs of a page's words and letters find the tags that they name."""

import re
from typing import NamedTuple

import numpy as np

from tagwise.core.library.pool import Pool, Ragged, grown
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import bulk_kernel
from tagwise.core.text.spelling import spelling_codes
from tagwise.core.text.words import mix, split_names

PHRASE_WORDS = 4
WHOLE, LEAF, LETTERS = range(3)
"""A tag is named by its first words, by those of the last part of a path such as `dev/rust`, and by its letters."""

_PATH = re.compile(r"[/:>](?=.*\w)")


class Phrases(NamedTuple):
    words: Ragged
    """Each tag's words."""
    codes: Array
    """Each tag's hash for each way of naming it, or 0."""
    buckets: Ragged
    """The tags with a code that leaves each remainder."""
    bucket_count: int


@bulk_kernel
def _phrase_codes(lengths: Ints, words: Ints) -> Ints:
    codes, start = np.zeros(len(lengths), np.int32), 0
    for at, length in enumerate(lengths):
        for word in words[start : start + min(length, PHRASE_WORDS)]:
            codes[at] = mix(codes[at], word >> 2)
        start += length
    return codes


class PhraseIndex:
    def __init__(self) -> None:
        self._words, self._buckets = Pool(np.int32), Pool(np.int32)
        self._codes = np.zeros((0, 3), np.int32)
        self._bucket_count, self._linked = 1, 0

    @property
    def phrases(self) -> Phrases:
        return Phrases(self._words.rows, self._codes, self._buckets.rows, self._bucket_count)

    def describe(self, tags: Ints, names: list[str]) -> None:
        """Take new tags, which are found after `index` or `link`."""
        self._codes = grown(self._codes, int(tags.max(initial=0)) + 1)
        lengths, words = split_names(names)
        self._words.extend(tags, lengths, words)
        self._codes[tags, WHOLE], self._codes[tags, LETTERS] = _phrase_codes(lengths, words), spelling_codes(names)
        if paths := [at for at, name in enumerate(names) if _PATH.search(name)]:
            leaves = [_PATH.split(names[at])[-1] for at in paths]
            self._codes[tags[paths], LEAF] = _phrase_codes(*split_names(leaves))

    def index(self) -> None:
        # By the tags that there are, since most ids may be those of tags that have gone.
        self._linked = int(np.count_nonzero(self._codes.any(axis=1)))
        self._bucket_count = 4 * self._linked + 257
        tags, ways = np.nonzero(self._codes)
        entries = np.unique((self._codes[tags, ways] % self._bucket_count).astype(np.int64) << 32 | tags)
        self._buckets = Pool.of(np.bincount(entries >> 32), entries.astype(np.int32))

    def link(self, tag: int) -> None:
        self._linked += 1
        if self._linked > self._bucket_count:
            self.index()
        for bucket in {code % self._bucket_count for code in self._codes[tag].tolist() if code}:
            self._buckets[bucket] = np.union1d(self._buckets[bucket], [tag])
