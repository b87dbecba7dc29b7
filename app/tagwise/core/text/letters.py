"""Which characters make words, in any script."""

import re
import unicodedata
from functools import cache

import numpy as np

from tagwise.core.numeric.arrays import Ints
from tagwise.core.numeric.compiling import inlined

SPACED, DIGIT, UNSPACED = 1, 2, 3
"""What `kind_of` gives for a character of a word. It gives 0 for a separator."""

_UNSPACED_SCRIPTS = (
    (0x0E00, 0x109F),  # Thai, Lao, Tibetan, Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x3040, 0x9FFF),  # kana and Han
    (0xAC00, 0xD7AF),  # Hangul, whose particles join the word
    (0xF900, 0xFAFF),
)
_LEADING_DOT = re.compile(r"\.(?<![^\s(\[\0]\.)(?=[A-Za-z]{2,4}\b)")
_BARE = dict.fromkeys(range(0x300, 0x370)) | {ord("ı"): "i", ord("ø"): "o", ord("ł"): "l", ord("đ"): "d"}
_PLUS, _HASH = map(ord, "+#")


@cache
def kinds() -> Ints:
    """The kind of each code point of the first plane."""
    categories = (unicodedata.category(chr(code))[0] for code in range(0x10000))
    table = np.array([{"L": SPACED, "M": SPACED, "N": DIGIT}.get(category, 0) for category in categories], np.int8)
    for first, last in _UNSPACED_SCRIPTS:
        table[first : last + 1] = np.where(table[first : last + 1], UNSPACED, 0)
    table[0xFE00:0xFE10] = 0  # They select the look of an emoji.
    return table  # type: ignore[return-value]


@inlined
def kind_of(text: Ints, at: int, size: int, table: Ints) -> int:
    """The kind of a character that follows `size` others of its word. `C++` and `F#` keep their signs."""
    code = text[at]
    if code == _HASH:
        return SPACED if size == 1 else 0
    if code == _PLUS:
        return SPACED if size and (text[at - 1] == _PLUS or (at + 1 < len(text) and text[at + 1] == _PLUS)) else 0
    return table[code] if code < 0x10000 else (UNSPACED if 0x20000 <= code < 0x40000 else 0)


@inlined
def begins_word(text: Ints, at: int, size: int, kind: int, former: int) -> bool:
    """Whether a word ends with no separator, as in `Python3` and `C++20`, but not in `k8s`."""
    signed = text[at - 1] == _PLUS or text[at - 1] == _HASH
    return size > 0 and text[at] != _PLUS and (signed or (kind == DIGIT and former == SPACED and size > 2))


def normalised(text: str) -> str:
    """With one form for each character, and `.NET` spelled out, so that it is not a net."""
    return _LEADING_DOT.sub("dot", text if text.isascii() else unicodedata.normalize("NFKC", text))


def bare(text: str) -> str:
    """Without accents."""
    return text if text.isascii() else unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(_BARE))


def code_points(text: str) -> Ints:
    return np.frombuffer(bytearray(text, "utf-32-le", "replace"), np.int32)
