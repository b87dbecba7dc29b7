"""`Posts.xml` of a Stack Exchange data dump. Each question is a post of its author."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches, Row, batched
from tagwise.formats.source import Source

START = re.compile(r"<posts>\s*<row\b")

_QUESTION = "1"


def read_stackexchange(source: Source, reading: Reading) -> Batches:
    reading.report.format = "Stack Exchange posts"
    return batched(_rows(source, reading), ("user", "item", "tags", "time", "title", "text"), reading)


def _rows(source: Source, reading: Reading) -> Iterator[tuple[int, Row]]:
    if "<!DOCTYPE" in source.preview.partition("<posts>")[0]:
        raise reading.error("the XML declares a document type, which no data dump does.")
    with source.text().open("rb") as file:
        rows: Any = etree.iterparse(file, tag="row", encoding="utf-8", resolve_entities=False)
        try:
            for _, row in rows:
                if row.get("PostTypeId") == _QUESTION and row.get("OwnerUserId"):
                    yield row.sourceline, _question(row)
                elif row.get("PostTypeId") == _QUESTION:
                    reading.unreadable(row.sourceline, "the question's author has been deleted")
                row.clear()
                while row.getprevious() is not None:
                    del row.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise reading.error(f"the XML is damaged or cut off ({error.msg}).") from None


def _question(row: Any) -> Row:
    body: Any = etree.HTML(f"<body>{row.get('Body', '')}</body>")
    return {
        "user": row.get("OwnerUserId"),
        "item": row.get("Id"),
        "tags": re.findall(r"[^<>|]+", row.get("Tags", "")),  # `<a><b>` in older dumps, `|a|b|` in newer ones.
        "time": row.get("CreationDate"),
        "title": row.get("Title"),
        "text": body.xpath("string()"),
    }
