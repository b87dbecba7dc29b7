"""Posts and the catalogue as files that an import reads back."""

import csv
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from html import escape
from typing import TextIO

import orjson

from tagwise.formats.options import ExportFormat
from tagwise.formats.spreadsheet_text import CATALOGUE_HEADER, POST_HEADER, guard
from tagwise.records import CatalogueEntry, Post, to_micros

_EPOCH = datetime(1970, 1, 1)

_HTML_HEAD = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<META HTTP-EQUIV="Content-Security-Policy" CONTENT="default-src 'none'">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
"""


def _json(value: object) -> str:
    return orjson.dumps(value).decode()


def iso(time: float | None) -> str | None:
    micros = to_micros(time)
    return None if micros is None else f"{(_EPOCH + timedelta(0, 0, micros)).isoformat()}Z"


def write_json_lines(posts: Iterable[Post], out: TextIO) -> None:
    for post in posts:
        record = {
            "user": post.user,
            "item": post.item,
            "tags": post.tags,
            "timestamp": iso(post.time),
            "title": post.title,
            "text": post.text,
            "private": post.private,
            "machine_tags": post.machine_tags,
        }
        out.write(_json(record) + "\n")


def write_csv(posts: Iterable[Post], out: TextIO) -> None:
    """One tagging a row. A post's title and text stand in its first row."""
    write = _table(POST_HEADER, out)
    for post in posts:
        user, item, time, private = guard(post.user), guard(post.item), iso(post.time), str(post.private).lower()
        title, text = _guarded(post.title, post.text)
        for tag in post.tags or ("",):
            write((user, item, guard(tag), time, private, title, text))
            title = text = ""


def _table(header: list[str], out: TextIO) -> Callable[[Iterable[str | None]], object]:
    # Every cell is quoted: where a spreadsheet splits at semicolons, `a;=1` would otherwise start a formula.
    csv.writer(out).writerow(header)
    return csv.writer(out, quoting=csv.QUOTE_ALL).writerow


def _guarded(*cells: str | None) -> list[str]:
    return [guard(cell) if cell else "" for cell in cells]


def write_html(posts: Iterable[Post], out: TextIO) -> None:
    out.write(_HTML_HEAD)
    for post in posts:
        # Any other item, such as `javascript:…`, must not become a link.
        link = "HREF" if post.item.lower().startswith(("http://", "https://")) else "DATA-TAGWISE-ITEM"
        attributes = {
            link: post.item,
            "ADD_DATE": None if post.time is None else str(int(post.time)),
            "PRIVATE": str(int(post.private)),
            "TAGS": ",".join(tag.replace(",", " ") for tag in post.tags),  # The format cannot escape a comma.
            "DATA-TAGWISE-USER": post.user,
        }
        written = " ".join(f'{name}="{escape(value)}"' for name, value in attributes.items() if value)
        out.write(f"<DT><A {written}>{escape(post.title or '')}</A>\n")
        if post.text:
            out.write(f"<DD>{escape(post.text)}\n")
    out.write("</DL><p>\n")


POST_WRITERS = {ExportFormat.JSONL: write_json_lines, ExportFormat.CSV: write_csv, ExportFormat.HTML: write_html}


def write_catalogue(entries: Iterable[CatalogueEntry], format: ExportFormat, out: TextIO) -> None:
    rows = ((entry.item, entry.title, entry.text, entry.tags or (), iso(entry.time)) for entry in entries)
    if format is ExportFormat.CSV:
        write = _table(CATALOGUE_HEADER, out)
        for item, title, text, tags, time in rows:
            write(_guarded(item, title, text, _json(tags) if tags else None, time))
    else:
        out.writelines(_json(dict(zip(CATALOGUE_HEADER, row, strict=True))) + "\n" for row in rows)
