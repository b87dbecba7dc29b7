"""What tags are called: their spellings, and the words by which a text can name them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagwise.core.library.names import Names
from tagwise.core.library.phrases import PhraseIndex, Phrases
from tagwise.core.library.pool import Pool, Ragged, grown, row_of
from tagwise.core.numeric.arrays import Array, Flags, Ints, Longs
from tagwise.core.numeric.compiling import bulk_kernel, inlined
from tagwise.core.text.folding import fold, skeleton
from tagwise.core.text.stems import variant_key


class Letters(NamedTuple):
    names: Ragged
    """Each tag's skeleton, as code points."""
    signature: Longs


@inlined
def signature(letters: Ints) -> int:
    """A bit for each letter, which rules most tags out of a search at a glance."""
    bits = 0
    for letter in letters:
        bits |= 1 << (letter % 62)
    return bits


@bulk_kernel
def _signatures(names: Ragged, tags: Ints) -> Longs:
    found = np.zeros(len(tags), np.int64)
    for at, tag in enumerate(tags):
        found[at] = signature(row_of(names, tag))
    return found


class Lexicon:
    def __init__(self) -> None:
        self.tags = Names()
        """Each tag's folded name."""
        self.spellings = Names()
        self.tag_of: Ints = np.zeros(0, np.int32)
        """The tag of each spelling."""
        self.spellings_of = Pool(np.int32)
        self.variant: Flags = np.zeros(0, np.bool_)
        """True for all of a tag's spellings but the first to arrive. Only these are counted apart from the tag."""
        self.skeleton: Longs = np.zeros(0, np.int64)
        """Equal for tags that differ only by separators and accents, and 0 for an unused id."""
        self.kin: Longs = np.zeros(0, np.int64)
        """Equal for likely duplicates, which may also differ by a plural or a `#`."""
        self.aliases: dict[str, int] = {}
        self.changes = 0
        """Rises with each new tag, for whoever caches something about the names."""
        self._letters = Pool(np.int32)
        self._signature: Longs = np.zeros(0, np.int64)
        self._phrases = PhraseIndex()

    @property
    def phrases(self) -> Phrases:
        return self._phrases.phrases

    @property
    def letters(self) -> Letters:
        return Letters(self._letters.rows, self._signature)

    def find(self, text: str) -> int:
        key = fold(text)
        return self.aliases[key] if key in self.aliases else self.tags.find(key)

    def known(self, texts: Sequence[str]) -> Ints:
        """The distinct ids of those tags that have one, rising."""
        return np.array(sorted({tag for tag in map(self.find, texts) if tag >= 0}), np.int32)

    def extend(self, ids: Array, tags: Array, texts: Sequence[str]) -> None:
        self.cover(int(ids.max()), int(tags.max()))
        self.spellings.extend(ids, texts)
        self.tag_of[ids] = tags
        distinct, first = np.unique(tags, return_index=True)
        fresh = self.skeleton[distinct] == 0
        keys = [fold(texts[at]) for at in first[fresh].tolist()]
        self.tags.extend(distinct[fresh], keys)
        self._describe(distinct[fresh], keys)

    def index(self) -> None:
        """Finish a bulk load."""
        self.tags.index()
        self.spellings_of = _grouped(np.flatnonzero(self.tag_of >= 0), self.tag_of, len(self.skeleton))
        self.variant = self.tag_of >= 0
        self.variant[np.unique(self.tag_of, return_index=True)[1]] = False
        self._phrases.index()

    def put(self, id: int, tag: int, text: str) -> None:
        self.cover(id, tag)
        self.spellings.put(id, text)
        if self.tag_of[id] < 0:
            self.tag_of[id], self.variant[id] = tag, len(self.spellings_of[tag]) > 0
        self.spellings_of[tag] = np.union1d(self.spellings_of[tag], [id])
        if not self.skeleton[tag]:
            self.tags.put(tag, fold(text))
            self._describe(np.array([tag], np.int32), [fold(text)])
            self._phrases.link(tag)

    def cover(self, spelling: int, tag: int) -> None:
        tag += 1  # The last id stays unused.
        self.tag_of = grown(self.tag_of, spelling + 1, -1)
        self.variant = grown(self.variant, spelling + 1)
        self.skeleton = grown(self.skeleton, tag + 1)
        self.tags.cover(len(self.skeleton))
        self._signature = grown(self._signature, tag + 1)
        self.kin = grown(self.kin, tag + 1)

    def _describe(self, tags: Ints, keys: list[str]) -> None:
        skeletons = list(map(skeleton, keys))
        self.skeleton[tags] = [_code_of(letters) for letters in skeletons]
        self._letters.extend(tags, np.array(list(map(len, skeletons))), _code_points("".join(skeletons)))
        self._signature[tags] = _signatures(self._letters.rows, tags)
        self.kin[tags] = [_code_of(variant_key(letters)) for letters in skeletons]
        self._phrases.describe(tags, keys)
        self.changes += 1


def _code_of(letters: str) -> int:
    return hash(letters) | 1


def _code_points(letters: str) -> Ints:
    return np.frombuffer(bytearray(letters, "utf-32-le", "replace"), np.int32)


def skeleton_code(tag: str) -> int:
    return _code_of(skeleton(tag))


def kin_code(tag: str) -> int:
    return _code_of(variant_key(skeleton(tag)))


def letters_of(typed: str) -> Ints:
    return _code_points(skeleton(typed))


def _grouped(members: Array, group_of: Array, groups: int) -> Pool:
    order = np.argsort(group_of[members], kind="stable")
    return Pool.of(np.bincount(group_of[members], minlength=groups), members[order].astype(np.int32))
