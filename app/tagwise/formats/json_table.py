"""JSON and JSON Lines: a list of records, whose keys are a table's columns unless a known tool wrote them."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from tagwise import limits
from tagwise.formats.columns import map_columns
from tagwise.formats.json_values import Records, flatten, parse, picked, rows_of
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches, batched
from tagwise.formats.source import Source, size
from tagwise.formats.spreadsheet_text import CATALOGUE_HEADERS
from tagwise.formats.tool_rows import read_tool, recognise
from tagwise.formats.tools import JSON_TOOLS
from tagwise.formats.tools.tool import objects_at

_LIST_KEYS = ("bookmarks", "posts", "items", "results", "data", "records", "rows", "links")


def read_json(source: Source, reading: Reading) -> Batches:
    path = source.text()
    reading.report.format = "JSON"
    if path.stat().st_size > limits.MAX_DOCUMENT_BYTES:
        raise reading.error(f"a JSON document may hold {size(limits.MAX_DOCUMENT_BYTES)}. Write it as JSON Lines.")
    try:
        document = parse(path.read_text("utf-8"))
        for tool in JSON_TOOLS if isinstance(document, dict) else ():
            if (nested := tool.unpack(document)) is not None:
                reading.report.unit = "record"
                return read_tool(tool, list(enumerate(nested, 1)), reading)
        records = _list_in(document)
    except json.JSONDecodeError as error:
        raise reading.error(f"this is not valid JSON at column {error.colno}: {error.msg}.", error.lineno) from None
    except ValueError as error:
        raise reading.error(f"the JSON cannot be read: {error}.") from None
    reading.report.unit = "record"
    return _read(enumerate(records, 1), enumerate(records, 1), reading)


def read_json_lines(source: Source, reading: Reading) -> Batches:
    path = source.text()
    reading.report.format = "JSON Lines"
    return _read(_lines(path, lambda line, reason: None), _lines(path, reading.unreadable), reading)


def _list_in(document: Any) -> list[Any]:
    """The records, which an API or an export often wraps in an object."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if {"item", "url", "href"} & document.keys():
        return [document]
    if isinstance(document.get("_embedded"), dict):  # HAL, which wallabag's API speaks.
        return _list_in(document["_embedded"])
    lists = {key: value for key, value in document.items() if isinstance(value, list) and key != "tags"}
    if named := [key for key in _LIST_KEYS if key in lists]:
        return lists[named[0]]
    tables = [value for value in lists.values() if value and isinstance(value[0], dict)]
    return tables[0] if len(tables) == 1 else [document]


def _lines(path: Path, unreadable: Callable[[int, str], None]) -> Iterator[tuple[int, Any]]:
    with path.open(encoding="utf-8") as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    yield number, parse(line)
            except ValueError as error:
                unreadable(number, f"the line is not valid JSON ({getattr(error, 'msg', error)})")


def _read(survey: Records, records: Records, reading: Reading) -> Batches:
    # Every record is looked at first: a key such as `private` may be missing from all but the last.
    keys: dict[str, None] = {}
    nests = False
    for _, record in survey:
        if isinstance(record, dict) and len(keys) <= limits.MAX_COLUMNS:
            keys.update(dict.fromkeys(flatten(record)))
            nests = nests or any(objects_at(record, key) for key in ("children", "links", "bookmarks"))
    if not keys:
        raise reading.error("the file holds no JSON objects with anything in them.")
    if tool := recognise(JSON_TOOLS, keys.keys(), reading):
        return read_tool(tool, records, reading)
    if nests and not reading.options.columns and not keys.keys() & {"item", "url", "href", "tags"}:
        raise reading.error("its records are folders that hold others. Export the bookmarks as HTML or as one list.")

    header = list(keys)
    names = {field: header[at] for field, at in map_columns(header, reading).items()}
    reading.exact = "machine_tags" in keys or header in CATALOGUE_HEADERS  # As `tagwise export` writes them.
    return batched(rows_of(records, partial(picked, keys=names), reading), list(names), reading)
