"""Bookmark HTML: the Netscape format that browsers and bookmark managers write, and Pocket's list of links."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html.entities import html5
from typing import Any

from lxml import etree

from tagwise import limits
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches, batched
from tagwise.formats.source import Source, size

_FIELDS = ("owner", "item", "tags", "time", "private", "title", "text", "folder")
_BROWSER_FOLDERS = {"personal_toolbar_folder", "unfiled_bookmarks_folder"}
_REFERENCE = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)?")
_FOREIGN_TAG = re.compile(r"<(?!/?(?:a|dl|dt|dd|h3|hr|br|p)[\s/>]|!--)", re.IGNORECASE)
# Pinboard repeats its "read later" mark as a tag, in this format alone.
_TO_READ = re.compile(r"(?<![^, ])toread(?![^, ])")
_UNCLOSED_TAG = re.compile(r"<(dt|dd|p)>", re.IGNORECASE)


def read_netscape(source: Source, reading: Reading) -> Batches:
    path = source.text()
    if path.stat().st_size > limits.MAX_DOCUMENT_BYTES:
        raise reading.error(f"a bookmark file may hold {size(limits.MAX_DOCUMENT_BYTES)}.")
    page = _Page(reading)
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    with path.open(encoding="utf-8") as file:
        for page.line, line in enumerate(file, 1):
            parser.feed(_as_html(line).encode())
    if page.folders:
        raise reading.error("the file ends inside a list of bookmarks, so it is cut off. Export it again.")
    parser.close()

    links = page.links
    pocket = any("time_added" in link.attributes for link in links)
    if not pocket and not page.listed and "netscape-bookmark" not in source.preview[:1000].lower():
        raise reading.error("this is a web page or XML, not a bookmark export.")
    # What stands before the first list names the program that wrote the file.
    head = re.split("<dl|<dt", source.preview[:5000].lower(), maxsplit=1)[0]
    writer = next((name for name in ("Shaarli", "Pinboard", "Raindrop") if name.lower() in head), None)
    reading.report.format = "Pocket HTML" if pocket else f"{writer or 'Netscape bookmark'} HTML"
    reading.hides_dotted_tags = writer in ("Pinboard", "Shaarli")
    reading.tag_separator = _tag_separator(links, reading)
    return batched(((link.line, link.row(writer)) for link in links), _FIELDS, reading)


def _as_html(line: str) -> str:
    """The format only looks like HTML: a title may hold a bare `<script>`, and its own elements are never closed."""
    line = _REFERENCE.sub(_whole_references_only, line.replace("\0", ""))
    return _UNCLOSED_TAG.sub(r"<\1/>", _FOREIGN_TAG.sub("&lt;", line))


def _whole_references_only(match: re.Match[str]) -> str:
    """HTML reads `&reg` and `&copy` as signs even without a semicolon, which spoils addresses left unescaped."""
    name = match[1] or ""
    return match[0] if name.startswith("#") or name in html5 else f"&amp;{name}"


@dataclass
class _Link:
    line: int
    attributes: Mapping[str, str]
    folders: list[str]
    title: list[str] = field(default_factory=list)
    text: list[str] = field(default_factory=list)

    def row(self, writer: str | None) -> dict[str, Any]:
        get = self.attributes.get
        tags, folders = get("tags", ""), self.folders
        if writer == "Pinboard" and get("toread") == "1":
            tags = _TO_READ.sub("", tags)
        if writer == "Raindrop" and folders[-1:] == ["Unsorted"]:  # Its name for no folder.
            folders = []
        return {
            "owner": get("data-tagwise-user"),
            "item": get("data-tagwise-item") or get("href") or "",
            "tags": tags,
            "time": get("add_date") or get("time_added"),
            "private": get("private"),
            "title": "".join(self.title),
            "text": "".join(self.text),
            "folder": folders,
        }


@dataclass
class _Page:
    """Takes the parser's events. The format leaves most elements unclosed, so a tree would say less."""

    reading: Reading
    line: int = 0
    links: list[_Link] = field(default_factory=list)
    listed: bool = False
    folders: list[str] = field(default_factory=list)
    _heading: list[str] = field(default_factory=list)
    _last: _Link | None = None
    _text: list[str] | None = None
    _describing: bool = False
    _depth: int = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > limits.MAX_ELEMENT_DEPTH:  # The parser searches all open elements at each end tag.
            raise self.reading.error(f"elements are nested more than {limits.MAX_ELEMENT_DEPTH} deep.", self.line)
        if tag in ("dt", "dl", "h3", "hr"):
            self._last, self._text, self._describing = None, None, False
        if tag == "dl":
            self._open_folder()
        elif tag == "h3":
            self._heading = []
            self._text = None if _BROWSER_FOLDERS & attributes.keys() else self._heading
        elif tag == "dd":
            self._text, self._describing = self._last.text if self._last else None, True
        elif tag == "br":
            self.data("\n")
        # A link within a description is no bookmark, and `place:` is one of Firefox's own saved searches.
        elif tag == "a" and not self._describing and not attributes.get("href", "").startswith("place:"):
            kept = {name: value for name, value in attributes.items() if name != "icon"}  # Icons are whole pictures.
            self._last = _Link(self.line, kept, [name for name in self.folders if name])
            self.links.append(self._last)
            self._text = self._last.title

    def _open_folder(self) -> None:
        if len(self.folders) == limits.MAX_FOLDER_DEPTH:
            raise self.reading.error(f"folders are nested more than {limits.MAX_FOLDER_DEPTH} deep.", self.line)
        self.folders.append(" ".join("".join(self._heading).split()))
        self._heading, self.listed = [], True

    def end(self, tag: str) -> None:
        self._depth -= 1
        if tag == "dl":
            del self.folders[-1:]
            self._last, self._describing = None, False
        if tag in ("a", "h3", "dl") and not self._describing:
            self._text = None

    def data(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)

    def close(self) -> None:
        """Part of lxml's interface."""


def _tag_separator(links: list[_Link], reading: Reading) -> str:
    """A comma, except in old exports of the services that mark privacy and allowed no space in a tag."""
    marked = [link.attributes.get("tags", "") for link in links if _old_service(link.attributes)]
    if any("," in link.attributes.get("tags", "") for link in links) or sum(" " in tags.strip() for tags in marked) < 2:
        return ","
    if not reading.options.tag_separator:
        comma = reading.options.named("tag_separator", ",")
        reading.note(f"No tag list has a comma, so tags were split at spaces. To keep them whole, give {comma}")
    return " "


def _old_service(attributes: Mapping[str, str]) -> bool:
    return "private" in attributes and "data-tagwise-user" not in attributes
