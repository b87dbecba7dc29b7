"""`Posts.xml` of a Stack Exchange data dump. Each question is a post of its author."""

import re
from collections.abc import Iterator, Mapping

from tagwise.formats.markup import plain_text
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches, Row, batched
from tagwise.formats.source import Source
from tagwise.formats.xml_records import xml_records

START = re.compile(r"<posts>\s*<row\b")

_QUESTION = "1"


def read_stackexchange(source: Source, reading: Reading) -> Batches:
    reading.report.format = "Stack Exchange posts"
    return batched(_rows(source, reading), ("user", "item", "tags", "time", "title", "text"), reading)


def _rows(source: Source, reading: Reading) -> Iterator[tuple[int, Row]]:
    for line, row in xml_records(source, "row", reading):
        if row.get("PostTypeId") == _QUESTION and row.get("OwnerUserId"):
            yield line, _question(row)
        elif row.get("PostTypeId") == _QUESTION:
            reading.unreadable(line, "the question's author has been deleted")


def _question(row: Mapping[str, str]) -> Row:
    return {
        "user": row.get("OwnerUserId"),
        "item": row.get("Id"),
        "tags": re.findall(r"[^<>|]+", row.get("Tags", "")),  # `<a><b>` in older dumps, `|a|b|` in newer ones.
        "time": row.get("CreationDate"),
        "title": row.get("Title"),
        "text": plain_text(row.get("Body")),
    }
