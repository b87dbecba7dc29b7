"""A few hundred weighted words in a small hash table, to be compared with many items' words."""

from typing import NamedTuple

import numpy as np

from tagwise.core.numeric.arrays import Floats, Ints
from tagwise.core.numeric.compiling import inlined, kernel

_SLOTS = 2048
MOST_WORDS = _SLOTS // 2


class WordSet(NamedTuple):
    stems: Ints
    """-1 in an empty slot."""
    weights: Floats


@kernel
def new_word_set() -> WordSet:
    return WordSet(np.full(_SLOTS, -1, np.int32), np.zeros(_SLOTS, np.float32))


@inlined
def slot_of(words: WordSet, word: int) -> int:
    """Where a word's stem is, or would go."""
    stem = word >> 2
    slot = (stem ^ stem >> 11) & (_SLOTS - 1)
    while words.stems[slot] >= 0 and words.stems[slot] != stem:
        slot = (slot + 1) & (_SLOTS - 1)
    return slot


@inlined
def add_word(words: WordSet, word: int, weight: float) -> None:
    """The caller adds at most MOST_WORDS."""
    slot = slot_of(words, word)
    words.stems[slot] = word >> 2
    words.weights[slot] += weight
