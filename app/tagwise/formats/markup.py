"""The words of an HTML fragment."""

from typing import Any

from lxml import etree
from lxml.html.defs import block_tags


def plain_text(html: str | None) -> str | None:
    """One line a paragraph, without scripts and styles."""
    if not html:
        return None
    parser = etree.HTMLParser(target=_Words(), encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    text: Any = etree.fromstring(b"<body>" + html.replace("\0", "").encode(), parser)
    return "\n".join(" ".join(words) for line in text.split("\0") if (words := line.split())) or None


class _Words:
    """Takes the parser's events, and marks the edges of paragraphs with NUL."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._shown = True

    def start(self, tag: str, attributes: object) -> None:
        self.end(tag)
        self._shown = tag not in ("script", "style")

    def end(self, tag: str) -> None:
        self._shown = True
        if tag in block_tags or tag in ("br", "article", "section", "figcaption", "header", "footer"):
            self._pieces.append("\0")

    def data(self, text: str) -> None:
        if self._shown:
            self._pieces.append(text)

    def close(self) -> str:
        return "".join(self._pieces)
