"""The words and short phrases of a page that could be tags, and where and how each stands in it."""

import re
import unicodedata
from dataclasses import dataclass

from tagwise.core.text.function_words import FUNCTION_WORDS
from tagwise.core.text.letters import bare
from tagwise.core.text.passages import Page, gist
from tagwise.core.text.plain import MAX_TEXT, address_words, plain
from tagwise.core.text.words import read_title

MOST_WORDS = 3
_LONGEST = 40
_TEXT_READ = 800
_LETTER = r"(?:[^\W_\u0e00-\u109f\u3040-\u9fff]|[\u0300-\u036f\u0900-\u0963\u0981-\u0dff])"
# A word, a run of katakana or a short run of Han; or else one character that is neither a space nor a hyphen.
_TOKEN = re.compile(
    rf"((?:(?<![^\s(])\.(?=NET\b))?{_LETTER}+(?:\.(?:js|io|NET)\b|\+\+|(?<=\b\w)#)?"
    r"|[\u30a1-\u30fa\u30fc]{2,}|(?<![\u4e00-\u9fff])[\u4e00-\u9fff]{2,4}(?![\u4e00-\u9fff]))(['’]\w+)?"
    r"|(?<=\s)-|-(?=\s)|[^ \t\xa0_-]"
)
_SECTION = re.compile(r"\s[-–—|·»«:]+\s|\s*\|\s*")
_FILLERS = frozenset(
    """
    actually again always announcing another anyone around available based best better between building built case come
    different done each easy else even ever every everything few find first get gets getting give going good got
    great introducing introduction know last less let like little look made make makes making many need needs never new
    next now often one own part really released said same say see several simple since something started still take
    thing things think three top try two use used uses using want way ways welcome well within yet
    com edu gov home htm html http https org page site www
    """.split()  # noqa: SIM905
)
"""Words of titles that are seldom their subject."""


@dataclass(slots=True)
class Phrase:
    words: tuple[str, ...]
    """As first written."""
    in_title: int = 0
    in_text: int = 0
    in_path: int = 0
    in_site: int = 0
    place: int = 0
    """How many words come before it where it first stands."""
    in_byline: bool = False
    """Whether that is after a bar or a dash in the title, where a site puts its name."""
    opens: bool = False
    closes: bool = False
    """Whether it has stood at the start, and at the end, of a run of words between stops and function words."""
    heads: bool = False
    """Whether a colon follows it."""
    hyphenated: bool = False
    stands_out: bool = False
    """Whether it has a capital amid words that have none."""
    lower: bool = False
    """Whether it has stood with no capital in the title or text."""

    @property
    def part(self) -> str:
        return "title" if self.in_title else "text" if self.in_text else "address"


def _is_content(word: str) -> bool:
    if word.lower() in FUNCTION_WORDS:
        return word.isupper() and len(word) > 1
    return word.lower() not in _FILLERS and not word.isdigit()


def _runs(text: str) -> list[list[re.Match[str]]]:
    runs: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(text):
        word = token[1]
        if word and (token[2] or "")[1:] in ("", "s") and _is_content(word):
            runs[-1].append(token)
            if not token[2] and word[0] < "\u3040":
                continue
        if runs[-1]:
            runs.append([])
    return runs


def _note(found: dict[str, Phrase], text: str, part: str) -> None:
    runs, place = _runs(text), 0
    words = [token[1] for run in runs for token in run]
    prose = 2 * sum(word.islower() for word in words) >= len(words)
    byline = section.start() if part == "in_title" and (section := _SECTION.search(text)) else len(text)
    for run in runs:
        for first, token in enumerate(run):
            for last in range(first, min(first + MOST_WORDS, len(run))):
                written, end = text[token.start() : run[last].end(1)], run[last].end(1)
                key = bare(re.sub(r"[\s_.-]+", "", written).casefold()).removesuffix("s")
                if not 1 < len(written) <= _LONGEST:
                    continue
                if (phrase := found.get(key)) is None:
                    phrase = found[key] = Phrase(tuple(each[1] for each in run[first : last + 1]), place=place + first)
                    phrase.in_byline = token.start() > byline
                setattr(phrase, part, getattr(phrase, part) + 1)
                phrase.opens |= first == 0
                phrase.closes |= last == len(run) - 1
                if part in ("in_title", "in_text"):
                    phrase.heads |= text[end : end + 1] == ":"
                    phrase.hyphenated |= last > first and " " not in written
                    phrase.stands_out |= prose and written[0].isupper() and place + first > 0
                    phrase.lower |= written.islower()
        place += len(run)


def phrases_of(page: Page) -> list[Phrase]:
    found: dict[str, Phrase] = {}
    title, address = read_title(page.title or ""), address_words(page.item)
    text = gist(plain(page.text or "")[:MAX_TEXT], title, _TEXT_READ)[: 2 * _TEXT_READ]
    site = address_words("/".join(page.item.split("/")[:3]) + "/") if page.item and "://" in page.item else ""
    parts = {"in_title": title, "in_text": "" if text in title else text}
    for part, written in (parts | {"in_path": address.removeprefix(site), "in_site": site}).items():
        _note(found, unicodedata.normalize("NFKC", written), part)
    return list(found.values())
