"""What an encoder reads of a page: its title, its address, and the most telling part of its text."""

import re
from hashlib import blake2b
from typing import NamedTuple

from tagwise.core.text.plain import MAX_TEXT, MAX_TITLE, address_words, plain

VERSION = 1
"""Raise it when passages change, so that stored vectors are encoded again."""
GIST = 500
"""About as many characters as the encoder has room for."""

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\s*[\n|·•]\s*")
_WORDS_A_PIECE = 30
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_MOST_ADDRESS_WORDS = 12


class Page(NamedTuple):
    title: str | None
    item: str | None = None
    text: str | None = None

    @property
    def digest(self) -> int:
        """63 bits that are equal for pages with the same passage, and much quicker to find than it."""
        parts = f"{self.title or ''}\0{address_words(self.item)}\0{self.text or ''}"
        return int.from_bytes(blake2b(parts.encode("utf-8", "replace"), digest_size=8).digest()) >> 1

    @property
    def passage(self) -> str:
        title = plain((self.title or "")[:MAX_TITLE])
        text = gist(plain(self.text or "")[:MAX_TEXT], title)
        said = set(_LETTERS.findall(title.lower()))
        address = [word for word in _LETTERS.findall(address_words(self.item).lower()) if word not in said]
        parts = title, " ".join(address[:_MOST_ADDRESS_WORDS]), "" if text in title else text
        return ". ".join(part for part in parts if part)


def tag_page(name: str, description: str | None = None) -> Page:
    return Page(re.sub(r"[-_/:]+", " ", name).strip() or name, None, description)


def address_page(item: str | None) -> Page:
    """For a page whose address is all that there is to go by."""
    return Page(Page(None, item).passage or None)


def gist(text: str, title: str, size: int = GIST) -> str:
    """A long text's sentences that read most like prose on the title's subject, in their order."""
    if len(text) <= size:
        return text
    pieces = list(dict.fromkeys(piece for sentence in _SENTENCE_END.split(text) for piece in _pieces(sentence)))
    subject = {word for word in _LETTERS.findall(title.lower()) if len(word) > 3}
    merits = [_merit(piece, subject) / (1 + at / 50) for at, piece in enumerate(pieces)]
    kept: list[int] = []
    for at in sorted(range(len(pieces)), key=lambda at: -merits[at]):
        if size <= 0 or merits[at] < max(merits) / 4:
            break
        kept.append(at)
        size -= len(pieces[at])
    return " ".join(pieces[at] for at in sorted(kept))


def _pieces(sentence: str) -> list[str]:
    words = sentence.split()
    return [" ".join(words[at : at + _WORDS_A_PIECE]) for at in range(0, len(words), _WORDS_A_PIECE)]


def _merit(piece: str, subject: set[str]) -> float:
    """Menus are short or capitalised, repeat themselves, and end with no stop."""
    words = _LETTERS.findall(piece)
    if not words:
        return 0.0
    running = (1 + sum(not word[0].isupper() for word in words)) / (1 + len(words))
    distinct = set(map(str.lower, words))
    fullness = min(len(piece.encode()) / 40, 1) * len(distinct) / len(words)
    return running * fullness * (1.5 if piece[-1] in ".!?。！？" else 1) * (1 + min(len(distinct & subject), 3) / 3)
