"""A code that likely duplicates share: a tag's letters without separators, accents or an English plural ending."""

from weakref import WeakKeyDictionary

import numpy as np

from tagwise.core.library.lexicon import Lexicon, skeleton_code
from tagwise.core.library.pool import Ragged, bounds_of, grown
from tagwise.core.numeric.arrays import Flags, Ints, Longs
from tagwise.core.numeric.compiling import inlined, kernel

NOT_PLURALS = ("news", "https", "windows", "blues", "rails", "pandas", "glasses", "goods", "means", "canvas")
"""Words that mean something else without their last letter."""

_C, _E, _H, _I, _O, _S, _X, _Y, _Z = map(ord, "cehiosxyz")
_JOINTS = tuple(map(ord, "./'’"))
_SHORTEST = 3
"""Shorter stems are abbreviations: `ios` is not the plural of `io`."""


@inlined
def _is_letter(letter: int) -> bool:
    return 97 <= letter <= 122


@inlined
def _stem_end(letters: Ints, start: int, end: int) -> tuple[int, bool]:
    """Where a stem ends, and whether a `y` follows. A singular is cut as its plural is, so `movie(s)` gives `movy`."""
    if end - start > _SHORTEST and letters[end - 1] == _S:
        last = letters[end - 3] if letters[end - 2] in _JOINTS else letters[end - 2]
        end -= last != _S and _is_letter(last)
    if end - start > _SHORTEST and letters[end - 1] == _E:
        before, last = letters[end - 3], letters[end - 2]
        if last == _I:
            return end - 2, True
        if last in (_X, _Z, _O) or (last == _H and before in (_C, _S)) or (last == _S and before == _S):
            return end - 1, False
    return end, False


@kernel
def _codes(names: Ragged, tags: Ints, whole: Flags) -> Longs:
    spans, letters = names
    codes = np.empty(len(tags), np.int64)
    for at, tag in enumerate(tags):
        start, end = bounds_of(spans, tag)
        cut, with_y = (end, False) if whole[at] else _stem_end(letters, start, end)
        code = 0x2545F4914F6CDD1D
        for position in range(start, cut):
            # `node.js` is `nodejs`, but `.net` is not `net`, nor `2.0` `20`.
            inside = start < position < end - 1
            if not (letters[position] in _JOINTS and inside and _is_letter(letters[position + 1])):
                code = (code ^ letters[position]) * 0x100000001B3
        codes[at] = (code ^ _Y) * 0x100000001B3 if with_y else code
    return codes


class _Index:
    """Tags in order of their codes. A tag's name never changes, so only new ones are ever coded."""

    def __init__(self) -> None:
        self.changes = -1
        self.coded = np.zeros(0, np.bool_)
        self.codes: Longs = np.zeros(0, np.int64)
        self.tags: Ints = np.zeros(0, np.int32)

    def catch_up(self, lexicon: Lexicon) -> None:
        self.changes, self.coded = lexicon.changes, grown(self.coded, len(lexicon.skeleton))
        new = np.flatnonzero((lexicon.skeleton != 0) & ~self.coded[: len(lexicon.skeleton)]).astype(np.int32)
        self.coded[new] = True
        whole = np.isin(lexicon.skeleton[new], list(map(skeleton_code, NOT_PLURALS)))
        codes = _codes(lexicon.letters.names, new, whole)
        order = np.argsort(codes)
        codes, new = codes[order], new[order]
        if len(self.codes):
            places = self.codes.searchsorted(codes)
            codes, new = np.insert(self.codes, places, codes), np.insert(self.tags, places, new)
        self.codes, self.tags = codes, new


_INDEXES: WeakKeyDictionary[Lexicon, _Index] = WeakKeyDictionary()


def by_stem(lexicon: Lexicon) -> tuple[Longs, Ints]:
    """The rising codes of all tags, and the tag of each."""
    index = _INDEXES.setdefault(lexicon, _Index())
    if index.changes != lexicon.changes:
        index.catch_up(lexicon)
    return index.codes, index.tags
