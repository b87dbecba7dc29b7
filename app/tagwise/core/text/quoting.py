"""Finding in a page, as it was written, the words that a reason rests on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tagwise.core.text.function_words import FUNCTION_WORDS
from tagwise.core.text.letters import bare, normalised
from tagwise.core.text.passages import Page
from tagwise.core.text.plain import MAX_TEXT, MAX_TITLE, address_words, plain
from tagwise.core.text.words import FAMILY, code_of

# Marks are not `\w`, but are part of words in many scripts.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0981-\u0dff])"
_WORD = re.compile(rf"(?:(?<![^\s(\[])\.(?=[A-Za-z]{{2,4}}\b))?[^\W_]{_LETTER}*(?:\+\+|#)?")
_UNSPACED = re.compile(r"([\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]+)")
_LONGEST_RUN = 5


class Quote(NamedTuple):
    place: str
    words: str


def parts_of(page: Page) -> Iterator[Quote]:
    if page.title:
        yield Quote("title", plain(page.title[:MAX_TITLE]))
    if page.text:
        yield Quote("text", plain(page.text)[:MAX_TEXT])
    yield Quote("address", address_words(page.item))


def words_in(text: str) -> list[re.Match[str]]:
    """The words of scripts that have spaces."""
    return list(_WORD.finditer(text if text.isascii() else _UNSPACED.sub(lambda run: " " * len(run[0]), text)))


def _code(word: str) -> int:
    return code_of(word if word.isascii() and word[0] != "." else normalised(word)) >> 2


def quoted_word(page: Page, code: int) -> str | None:
    """The first word with this stem."""
    return next((word[0] for _, text in parts_of(page) for word in words_in(text) if _code(word[0]) == code), None)


def quoted_part(page: Page, name: str) -> Quote | None:
    """The first word that is kin to one of a tag's, or that holds its letters."""
    families, letters = {_code(word[0]) >> FAMILY - 2 for word in words_in(name)}, _joined(name)
    for place, text in parts_of(page):
        for word in words_in(text):
            kin = _code(word[0]) >> FAMILY - 2 in families and word[0].lower() not in FUNCTION_WORDS
            if kin or (place != "text" and letters and letters in _joined(word[0])):
                return Quote(place, word[0])
    return None


def quoted_name(page: Page, name: str) -> Quote | None:
    """The first words that name a tag: its letters however they are spaced, else other forms of its words."""
    leaf = re.split(r"[/:>](?=.*\w)", name)[-1]
    codes = [_code(word[0]) for word in words_in(leaf)]
    for place, text in parts_of(page):
        if words := _spelled(text, name) or _inflected(text, codes):
            return Quote(place, " ".join(words.split()))
    return None


def _spelled(text: str, name: str) -> str | None:
    at = text.lower().find(name)
    if at >= 0 and text[at : at + len(name)].lower() == name:
        around = text[at - 1 : at] if at else "", text[at + len(name) : at + len(name) + 1]
        if _UNSPACED.search(name) or not any(letter.isalpha() and not _UNSPACED.match(letter) for letter in around):
            return text[at : at + len(name)]
    wanted, words = _joined(name), words_in(text)
    letters = [_joined(word[0]) for word in words]
    for first, start in enumerate(letters):
        if start and wanted.startswith(start[:-1]):
            for last in range(first, min(first + _LONGEST_RUN, len(words))):
                if "".join(letters[first : last + 1]).removesuffix("s") == wanted.removesuffix("s"):
                    return text[words[first].start() : words[last].end()]
    return None


def _inflected(text: str, codes: list[int]) -> str | None:
    words = words_in(text) if codes else []
    found = [_code(word[0]) for word in words]
    for first in range(len(words)):
        if found[first : first + len(codes)] == codes:
            return text[words[first].start() : words[first + len(codes) - 1].end()]
    return None


def _joined(text: str) -> str:
    return re.sub(r"[^\w+#]|_", "", bare(text.casefold()))
