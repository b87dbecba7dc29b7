"""Titles, texts and addresses as hashed words, in any script.

A word is an int32. From the top it holds a hash of its stem, a hash of any ending that makes another word of the stem,
and two bits that say where it stood. So `word >> 2` is equal for `bake` and `baking`, and `word >> FAMILY` is equal for
`electron` and `electronics` too.
"""

import secrets
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from tagwise.core.numeric.arrays import Ints, Longs
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best
from tagwise.core.text.function_words import FUNCTION_WORDS
from tagwise.core.text.letters import UNSPACED, bare, begins_word, code_points, kind_of, kinds, normalised
from tagwise.core.text.plain import MAX_TEXT, MAX_TITLE, address_words, plain
from tagwise.core.text.stems import stem

TEXT, TITLE, ADDRESS = 0, 1, 2
FAMILY = 7
MAX_TITLE_WORDS, MAX_ADDRESS_WORDS, MAX_TEXT_WORDS = 48, 24, 184
MAX_WORDS = MAX_TITLE_WORDS + MAX_ADDRESS_WORDS + MAX_TEXT_WORDS
NO_WORDS: Ints = np.zeros(0, np.int32)

_FAMILY_LETTERS = 7
"""Long words that begin alike are kin, in whatever language."""
_LONGEST = 40
_END_OF_PART = "\0"
# Until the telling words are chosen, the two low bits of a word say what it looks like.
_RUNNING, _CAPITALISED, _FUNCTION = 0, 1, 2
_PART_ENDS, _UNKNOWN = -1, -2
_SPACE = ord(" ")
_KNOWN: Longs = np.zeros(2**17, np.int64)
"""The codes of words that were seen lately, each below the top half of its word's hash. It holds no text."""
_SEED = secrets.randbits(62)
"""Secret, so that nobody can write a word that takes the place of another."""


@lru_cache(2**10)
def code_of(word: str) -> int:
    lower = word.casefold()
    if lower.isascii():
        root, ending = stem(lower)
    else:
        root, ending = stem(lower if lower >= "\u0370" else bare(lower) or lower)
        root = bare(root)
    code = crc32(root[:_FAMILY_LETTERS].encode()) >> 8 << FAMILY
    if ending and len(ending) <= 4 and ending.endswith(("ing", "ed")):
        ending = ""
    if ending or len(root) > _FAMILY_LETTERS:
        code |= crc32((root[_FAMILY_LETTERS:] + ending).encode()) % 31 + 1 << 2
    if lower in FUNCTION_WORDS and not (word.isupper() and len(word) > 1):
        return code | _FUNCTION
    return code | (_CAPITALISED if word[0].isupper() else _RUNNING)


@inlined
def mix(code: int, value: int) -> int:
    """Extend a 29-bit hash by one value."""
    mixed = ((np.int64(code) * 2097169 + value) & 0x3FFFFFFFFFFFF) * 8191
    mixed = ((mixed ^ (mixed >> 29)) & 0xFFFFFFFF) * 1597334677
    return int((mixed >> 20) & 0x1FFFFFFF)


@kernel
def _cut(text: Ints, table: Ints, known: Longs, seed: int) -> tuple[Ints, Ints, Longs]:
    """The words of a text; and the letters and hashes of those that are not `known`, which are left to the stemmer.

    Such a word is `_UNKNOWN` less its number among them.
    """
    words, letters = np.empty(len(text) + 1, np.int32), np.empty(2 * len(text), np.int32)
    hashes = np.empty(len(text), np.int64)
    total = written = unknown = size = run = former = 0
    hashed = seed
    for at in range(len(text)):
        kind = kind_of(text, at, size, table)
        if size and (kind == 0 or kind == UNSPACED or begins_word(text, at, size, kind, former)):
            entry = known[np.uint64(hashed >> 15 & (len(known) - 1))]
            if entry >> 32 == hashed >> 32:
                words[total], written = entry & 0x7FFFFFFF, written - size
            else:
                words[total], letters[written], hashes[unknown] = _UNKNOWN - unknown, _SPACE, hashed
                written, unknown = written + 1, unknown + 1
            total, size, hashed = total + 1, 0, seed
        if run == 1 or (run and kind == UNSPACED):  # Scripts without spaces are read as overlapping pairs.
            words[total] = mix(text[at - 1], text[at] if kind == UNSPACED else 0) << 2
            total += 1
        if 0 < kind < UNSPACED and size < _LONGEST:
            letters[written], hashed = text[at], (hashed ^ hashed >> 29 ^ text[at]) * 0x2545F4914F6CDD1D
            written, size = written + 1, size + 1
        run, former = run + 1 if kind == UNSPACED else 0, kind
        if text[at] == 0:
            words[total] = _PART_ENDS
            total += 1
    return words[:total], letters[:written], hashes[:unknown]


@kernel
def _remember(known: Longs, hashes: Longs, codes: Ints) -> None:
    for at, hashed in enumerate(hashes):
        known[hashed >> 15 & (len(known) - 1)] = hashed >> 32 << 32 | codes[at]


@kernel
def _telling(words: Ints, title: Ints) -> Ints:
    """The positions of a long text's best words: frequent ones, those of running prose, and those of the title."""
    order = np.argsort(words >> 2, kind="mergesort")
    merits, start = np.full(len(words), -1, np.float32), 0
    for end in range(1, len(words) + 1):
        if end == len(words) or words[order[end]] >> 2 != words[order[start]] >> 2:
            running = titled = False
            for at in order[start:end]:
                running |= words[at] & 3 == _RUNNING
            for word in title:
                titled |= word >> 2 == words[order[start]] >> 2
            merit = (1 + np.log(end - start)) * (1 if running else 0.55) * (2 if titled else 1)
            for repeat, at in enumerate(order[start : min(end, start + 3)]):
                merits[at] = merit / (1 + 3 * repeat)
            start = end
    return np.sort(best(merits, np.arange(len(words), dtype=np.int32), MAX_TEXT_WORDS))


@kernel
def _choose(words: Ints, codes: Ints, documents: int, names: bool) -> tuple[Ints, Ints]:
    """Put the stemmer's codes in their places, and keep the words that tell of each document's three parts."""
    lengths = np.zeros(documents, np.int32)
    kept = first = title = part = seen = 0
    for at in range(len(words)):
        word = words[at]
        if word <= _UNKNOWN:
            word = codes[_UNKNOWN - word]
        if word != _PART_ENDS:
            # A name keeps the ends of `IT security` and `to do`.
            if word & 3 != _FUNCTION or (names and (not seen or words[at + 1] == _PART_ENDS)):
                words[kept], kept = word, kept + 1
            seen += 1
            continue
        place = (part + 1) % 3
        if place == TEXT and kept - first > MAX_TEXT_WORDS:
            for position, chosen in enumerate(_telling(words[first:kept], words[title:first])):
                words[first + position], kept = words[first + chosen], first + position + 1
        elif place != TEXT:
            kept = min(kept, first + (MAX_TITLE_WORDS if place == TITLE else MAX_ADDRESS_WORDS))
        for position in range(first, kept):
            words[position] = words[position] & ~3 | place
        lengths[part // 3] += kept - first
        title, first, part, seen = first if place == TITLE else title, kept, part + 1, 0
    return lengths, words[:kept].copy()


def _split(parts: list[str], names: bool) -> tuple[Ints, Ints]:
    joined = _END_OF_PART.join(parts)
    if joined.count(_END_OF_PART) >= len(parts):
        joined = _END_OF_PART.join(part.replace(_END_OF_PART, " ") for part in parts)
    words, letters, hashes = _cut(code_points(normalised(joined + _END_OF_PART)), kinds(), _KNOWN, _SEED)
    codes = NO_WORDS
    if len(hashes):
        codes = np.fromiter(map(code_of, letters.tobytes().decode("utf-32-le").split(" ")[:-1]), np.int32)
        _remember(_KNOWN, hashes, codes)
    return _choose(words, codes, len(parts) // 3, names)


def read_title(title: str) -> str:
    title = plain(title[:MAX_TITLE])
    # Capitals mark `IT` only where they are the exception.
    return title.lower() if title.isupper() and title.count(" ") > 1 else title


def split_many(documents: Sequence[tuple[str | None, str | None, str | None]]) -> tuple[Ints, Ints]:
    """The number of words of each (title, item id, text), and the words end to end."""
    parts: list[str] = []
    for title, item, text in documents:
        parts += read_title(title) if title else "", address_words(item), plain(text)[:MAX_TEXT] if text else ""
    return _split(parts, False) if parts else (NO_WORDS, NO_WORDS)


def split(title: str | None, item: str | None = None, text: str | None = None) -> Ints:
    return split_many([(title, item, text)])[1] if title or text or (item and "/" in item) else NO_WORDS


def split_names(names: Sequence[str]) -> tuple[Ints, Ints]:
    """`split_many` for the names of tags."""
    return _split([part for name in names for part in (name, "", "")], True) if names else (NO_WORDS, NO_WORDS)


@kernel
def completed(own: Ints, of_item: Ints, into: Ints) -> int:
    """Write a post's words, then its item's for each place that the post left empty. Returns how many."""
    size = places = 0
    for word in own:
        places |= 1 << (word & 3)
        into[size] = word
        size += 1
    for word in of_item:
        if not places >> (word & 3) & 1:
            into[size] = word
            size += 1
    return size
