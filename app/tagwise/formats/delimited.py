"""CSV, TSV and their relatives."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from tagwise import limits
from tagwise.formats import spreadsheet_text
from tagwise.formats.columns import HEADER_SEARCH_ROWS, find_header, map_columns, no_header, plain
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batch, Batches, Row, batched, literal
from tagwise.formats.source import Source
from tagwise.formats.tool_rows import read_tool, recognise
from tagwise.formats.tools import TABLE_TOOLS

_SEPARATORS = ",;\t|"
_BLOCK = 8 << 20
_LONGEST_HEADER = 10_000
_TOOLS = {"title url timeadded": "Pocket CSV", "id title note excerpt url folder": "Raindrop CSV"}

csv.field_size_limit(limits.MAX_CELL_CHARACTERS)


@dataclass(frozen=True)
class Layout:
    separator: str
    quotes: bool
    header_line: int
    width: int
    columns: Mapping[str, int]


def read_delimited(source: Source, reading: Reading) -> Batches:
    path = source.text()
    with path.open(encoding="utf-8") as file:
        lines = [line[:_LONGEST_HEADER].rstrip("\n") for line in islice(file, HEADER_SEARCH_ROWS)]
    at = find_header([re.split(f"[{_SEPARATORS}]", line) for line in lines], reading)
    if at is None:
        raise no_header(reading)
    try:
        # The header alone is sniffed, because rows hold lists of tags with separators of their own.
        separator = csv.Sniffer().sniff(lines[at].replace('"', ""), _SEPARATORS).delimiter
    except csv.Error:
        separator = ","  # A single column.
    header = next(csv.reader([lines[at]], delimiter=separator, skipinitialspace=True))
    names = " ".join(map(plain, header))
    tool = next((tool for start, tool in _TOOLS.items() if names.startswith(start)), None)
    reading.report.format = tool or ("TSV" if separator == "\t" else "CSV")
    if tool == "Pocket CSV":
        reading.tag_separator = "|"
    elif tool == "Raindrop CSV":
        reading.tag_separator = ","
    if any(line.strip() for line in lines[:at]):
        reading.note(f"The header is on line {at + 1}; what stands above it was skipped.")

    columns = {plain(name): position for position, name in enumerate(header)}
    layout = Layout(separator, reading.options.quotes, at + 1, len(header), columns)
    if known := recognise(TABLE_TOOLS, columns.keys(), reading):
        return read_tool(known, _whole_rows(path, layout, reading), reading)
    layout = replace(layout, columns=map_columns(header, reading))
    batches = read_layout(path, layout, reading)
    return map(_unguard, batches) if header in spreadsheet_text.HEADERS else batches


def _unguard(batch: Batch) -> Batch:
    guarded = literal(rf"\A'({spreadsheet_text.FORMULA})")
    cells = (f"""regexp_replace("{name}", {guarded}, '\\1') AS "{name}\"""" for name in batch.columns[1:])
    return batch.select(", ".join(("line", *cells)))


def _whole_rows(path: Path, layout: Layout, reading: Reading) -> Iterator[tuple[int, Row]]:
    with path.open("rb") as file:
        line = 1 + sum(1 for _ in islice(file, layout.header_line))
        while block := _next_block(file):
            yield from (records := _Records(block, file, line, layout, reading))
            line = records.line


def _next_block(file: BinaryIO) -> bytes:
    block = file.read(_BLOCK) + file.readline()
    return block if block.endswith(b"\n") or not block else block + b"\n"


def read_layout(path: Path, layout: Layout, reading: Reading) -> Batches:
    """The rows below the header.

    DuckDB's parser is many times as quick as Python's, but knows no line numbers and lets broken quoting pass. It gets
    the blocks in which every line is one well-formed row, which in a large file is nearly all of them.
    """
    separator = re.escape(layout.separator)
    cell = (
        rf'(?: *(?:[^" {separator}\n][^{separator}\n]*)?|"(?:[^"\n]|"")*")' if layout.quotes else rf"[^{separator}\n]*"
    )
    regular = rf"\A(?:{cell}(?:{separator}{cell}){{{layout.width - 1}}}\n)*\z"
    copy = reading.scratch / "block.csv"
    is_regular = f"SELECT regexp_matches(content, {literal(regular)}) FROM read_text({literal(str(copy))})"
    with path.open("rb") as file:
        line = 1 + sum(1 for _ in islice(file, layout.header_line))
        while block := _next_block(file):
            copy.write_bytes(block)
            if layout.width > 1 and reading.sql.execute(is_regular).fetchall()[0][0]:
                yield _parse_block(copy, line, layout, reading)
                line += block.count(b"\n")
            else:
                records = _Records(block, file, line, layout, reading)
                yield from batched(records, list(layout.columns), reading)
                line = records.line
            reading.progress(file.tell() / path.stat().st_size)


def _parse_block(path: Path, first_line: int, layout: Layout, reading: Reading) -> Batch:
    fields = ", ".join(f'c{at} AS "{field}"' for field, at in layout.columns.items())
    columns = ", ".join(f"c{at}: 'TEXT'" for at in range(layout.width))
    quote, room = literal('"' if layout.quotes else ""), path.stat().st_size + 1024
    return reading.sql.sql(
        f"""SELECT row_number() OVER () + {first_line - 1} AS line, {fields}
        FROM read_csv({literal(str(path))}, auto_detect = false, header = false, columns = {{{columns}}},
            delim = {literal(layout.separator)}, quote = {quote}, escape = {quote}, new_line = '\\n',
            max_line_size = {room}, buffer_size = {room}, hive_partitioning = false, parallel = false)"""
    )


@dataclass
class _Records:
    """The rows that begin in a block. The last may run on into the rest of the file."""

    block: bytes
    rest: BinaryIO
    line: int
    layout: Layout
    reading: Reading

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        layout, first, count = self.layout, self.line, self.block.count(b"\n")
        reader = csv.reader(
            map(bytes.decode, chain(io.BytesIO(self.block), self.rest)),
            delimiter=layout.separator,
            quoting=csv.QUOTE_MINIMAL if layout.quotes else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        while reader.line_num < count:
            try:
                cells = next(reader)
            except csv.Error as error:
                # Where the row ends is now unknown, so that going on could swallow good rows.
                raise self.reading.error(
                    f"a quoted cell is not closed properly, or a cell is too long ({error}). "
                    "If quotation marks are ordinary text in this file, "
                    f"give {self.reading.options.named('quotes', False)}.",
                    self.line,
                ) from None
            line, self.line = self.line, first + reader.line_num
            if self._fits(cells, line):
                yield line, {field: cells[at] for field, at in layout.columns.items()}

    def _fits(self, cells: Sequence[str], line: int) -> bool:
        width = self.layout.width
        if len(cells) > max(self.layout.columns.values()) and not "".join(cells[width:]).strip():
            return True
        if "".join(cells).strip():
            self.reading.unreadable(line, f"the row has {len(cells)} cells, but the header has {width}")
        return False
