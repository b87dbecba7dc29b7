"""The records of a known tool, as rows."""

from collections.abc import Set
from dataclasses import fields
from functools import partial

from tagwise.formats.json_values import Records, rows_of
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches, Row, batched
from tagwise.formats.tools import tool_among
from tagwise.formats.tools.tool import Bookmark, Record, Tool

_FIELDS = [field.name for field in fields(Bookmark)]


def recognise(tools: tuple[Tool, ...], keys: Set[str], reading: Reading) -> Tool | None:
    """The tool to read the records as. If columns are named by hand or users were added, only its privacy holds."""
    tool = tool_among(tools, keys)
    if tool is None:
        return None
    reading.hides_dotted_tags = tool.hides_dotted_tags
    reading.tag_separator = " " if tool.hides_dotted_tags else None
    reading.personal = "user" not in keys
    if note := tool.note(keys):
        reading.note(note)
    return tool if reading.personal and not reading.options.columns else None


def read_tool(tool: Tool, records: Records, reading: Reading) -> Batches:
    if reading.options.catalogue and not reading.options.user:
        raise reading.error(f"this is a personal export from {tool.name}, so it cannot be a catalogue.")
    reading.report.format = f"{tool.name} {reading.report.format}"
    reading.hides_dotted_tags = tool.hides_dotted_tags
    return batched(rows_of(records, partial(_row, tool), reading), _FIELDS, reading)


def _row(tool: Tool, record: Record) -> Row:
    bookmark = tool.bookmark(record)
    lists = {field: list(getattr(bookmark, field)) for field in ("tags", "machine_tags", "folder")}
    private = None if bookmark.private is None else str(bookmark.private)
    return {**vars(bookmark), **lists, "private": private}
