"""Snowball stems, by the script that a word is written in."""

import re
import threading
import unicodedata
from bisect import bisect

import Stemmer

NOT_PLURALS = frozenset(["https", "windows", "blues", "rails", "pandas", "glasses", "goods", "means", "canvas"])
"""Words that mean something else without their last letter."""

_SCRIPTS = (
    (0x0000, "english"),
    (0x0370, "greek"),
    (0x0400, "russian"),
    (0x0530, "armenian"),
    (0x0590, None),
    (0x0600, "arabic"),
    (0x0700, None),
    (0x0900, "hindi"),
    (0x0980, None),
    (0x0B80, "tamil"),
    (0x0C00, None),
    (0x1E00, "english"),
    (0x1F00, None),
)
_STARTS = [start for start, _ in _SCRIPTS]
_SHORTEST = 4
"""Shorter words are often abbreviations: `ios` is not the plural of `io`."""
_JOINT = re.compile(r"(?<=.)[./'’](?=[a-z])")
_stemmers = threading.local()  # A stemmer must not be shared between threads.


def stem(word: str) -> tuple[str, str]:
    """A lower-case word's stem, and what an English word has after it other than a plural: `electron`, `ic`."""
    if len(word) < _SHORTEST or word in NOT_PLURALS:
        return word, ""
    language = "english" if word[-1] < "\u0370" else _SCRIPTS[bisect(_STARTS, ord(word[-1])) - 1][1]
    if language is None:
        return word, ""
    if (stemmer := getattr(_stemmers, language, None)) is None:
        setattr(_stemmers, language, stemmer := Stemmer.Stemmer(language, 0))
    root: str = stemmer.stemWord(word)
    if root == word or language != "english":
        return root, ""
    shared = len(root)
    while not word.startswith(root[:shared]):
        shared -= 1
    ending = word[shared:].removesuffix("s")
    return root, ending[:-2] if ending.endswith("ie") else ending[:-1] if ending.endswith(("e", "y")) else ending


def variant_key(letters: str) -> str:
    """What likely duplicates' skeletons share: `#bread` and `breads`, `node.js` and `nodejs`, not `.net` and `net`."""
    if not letters.isalnum():
        letters = _JOINT.sub("", letters.lstrip("#") or letters)
    return " ".join(stem(unicodedata.normalize("NFC", letters))) if letters else ""
