"""When two spellings are the same tag."""

import re
import unicodedata


def fold(tag: str) -> str:
    """A tag's identity: Unicode NFC, case folded, with white space collapsed."""
    return " ".join(unicodedata.normalize("NFC", unicodedata.normalize("NFD", tag).casefold()).split())


def skeleton(tag: str) -> str:
    """What spellings such as `Machine-Learning` and `machine learning` share. `C++` and `C#` stay apart."""
    letters = unicodedata.normalize("NFKD", fold(tag))
    return _IGNORED.sub("", letters) or letters


_IGNORED = re.compile("[- _‐–\u0300-\u036f]+")
