"""Titles, texts and addresses as hashed word stems, in any script.

A word is an int32: a 29-bit hash of its stem above two bits that say where it stood.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from urllib.parse import unquote

import numpy as np

from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import inlined, kernel

TEXT, TITLE, ADDRESS = 0, 1, 2
MAX_WORDS = 128
NO_WORDS: Ints = np.zeros(0, np.int32)

_MAX_CHARACTERS = 1500
_STEM = 8
_UNSPACED = 1 << 24
_UNSPACED_SCRIPTS = (
    (0x0E00, 0x109F),  # Thai, Lao, Tibetan, Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x3040, 0x9FFF),  # kana and Han
    (0xAC00, 0xD7AF),  # Hangul, whose particles join the word
    (0xF900, 0xFAFF),
)
_S, _E, _D, _I, _N, _G, _Y, _PLUS, _HASH = map(ord, "sedingy+#")
_END_OF_PART = "\0"


@cache
def _letters() -> Ints:
    """For each code point of the first plane: its letter without accents, or 0 for a separator."""
    table = np.zeros(0x10000, np.int32)
    for code in range(0x10000):
        if unicodedata.category(chr(code))[0] in "LNM":
            table[code] = ord(unicodedata.normalize("NFD", chr(code))[0]) if code < 0x2000 else code
    for first, last in _UNSPACED_SCRIPTS:
        codes = np.arange(first, last + 1)
        table[codes] = np.where(table[codes], codes | _UNSPACED, 0)
    return table


@kernel
def _stem(word: Ints, size: int) -> int:
    """Hash a word without the commonest English endings, cut short so that other languages' endings go too."""
    if size > 3 and word[size - 1] == _S and word[size - 2] != _S:
        size -= 1
    if size > 5 and word[size - 3] == _I and word[size - 2] == _N and word[size - 1] == _G:
        size -= 3
    elif size > 5 and word[size - 2] == _E and word[size - 1] == _D:
        size -= 2
    elif size > 3 and word[size - 1] == _E:
        size -= 1
    elif size > 3 and word[size - 1] == _Y:
        word[size - 1] = _I
    code = 17
    for position in range(min(size, _STEM)):
        code = mix(code, word[position])
    return code


@inlined
def mix(code: int, value: int) -> int:
    """Extend a 29-bit hash by one value."""
    mixed = ((np.int64(code) * 2097169 + value) & 0x3FFFFFFFFFFFF) * 8191
    mixed = ((mixed ^ (mixed >> 29)) & 0xFFFFFFFF) * 1597334677
    return int((mixed >> 20) & 0x1FFFFFFF)


@kernel
def _split(text: Array, letters: Ints, documents: int) -> tuple[Ints, Ints]:
    """`text` holds a title, an address and a text for each document, each ended by a NUL."""
    lengths = np.zeros(documents, np.int32)
    words = np.empty(min(len(text), documents * MAX_WORDS), np.int32)
    word = np.zeros(32, np.int32)
    total = size = part = run = previous = 0
    for code in text:
        letter = letters[code] if code < 0x10000 else (code | _UNSPACED if 0x20000 <= code < 0x40000 else 0)
        if size and (code == _PLUS or code == _HASH) and part % 3 != 1:  # noqa: SIM109
            letter = code
        spaced = 0 < letter < _UNSPACED
        found = -1
        if size and not spaced:
            found, size = _stem(word, size), 0
        elif letter >= _UNSPACED and run:
            found = mix(previous, letter)  # scripts without spaces are read as overlapping pairs
        elif run == 1:
            found = mix(previous, 0)
        if found >= 0 and lengths[part // 3] < MAX_WORDS:
            words[total] = found << 2 | (part + 1) % 3
            lengths[part // 3] += 1
            total += 1
        if spaced and size < len(word):
            word[size] = letter
            size += 1
        run = run + 1 if letter >= _UNSPACED else 0
        previous = letter
        part += code == 0
    return lengths, words[:total]


def _address(item: str | None) -> str:
    """The telling part of an id that is an address or a path. Other ids are opaque."""
    if not item or "/" not in item:
        return ""
    return unquote(item[:300].rpartition("://")[2].removeprefix("www.")).replace(_END_OF_PART, " ")


def split_many(documents: Sequence[tuple[str | None, str | None, str | None]]) -> tuple[Ints, Ints]:
    """The number of words of each (title, item id, text), and the words end to end."""
    parts = [
        part.replace(_END_OF_PART, " ")
        for title, item, text in documents
        for part in ((title or "")[:300], _address(item), (text or "")[:_MAX_CHARACTERS])
    ]
    joined = unicodedata.normalize("NFKC", _END_OF_PART.join(parts) + _END_OF_PART).casefold()
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), np.int32)
    return _split(codes, _letters(), len(documents))


def split(title: str | None, item: str | None = None, text: str | None = None) -> Ints:
    return split_many([(title, item, text)])[1] if title or text or (item and "/" in item) else NO_WORDS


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
