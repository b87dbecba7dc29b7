"""CSV, TSV and their relatives."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tagwise import limits
from tagwise.formats import spreadsheet_text
from tagwise.formats.columns import HEADER_SEARCH_ROWS, NO_HEADER, find_header, map_columns, plain
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches, Row, batched
from tagwise.formats.source import Source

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
        raise reading.error(NO_HEADER)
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

    layout = Layout(separator, reading.options.quotes, at + 1, len(header), map_columns(header, reading))
    batches = read_layout(path, layout, reading)
    return map(_unguard, batches) if header in spreadsheet_text.HEADERS else batches


def _unguard(batch: pa.Table) -> pa.Table:
    guarded = rf"\A'({spreadsheet_text.FORMULA})"
    return pa.table(
        {
            name: column if name == "line" else pc.replace_substring_regex(column, guarded, r"\1")
            for name, column in zip(batch.column_names, batch.columns, strict=True)
        }
    )


def read_layout(path: Path, layout: Layout, reading: Reading) -> Batches:
    """The rows below the header.

    Arrow's parser is ten times as quick as Python's, but knows no line numbers and lets broken quoting pass. It gets
    the blocks in which every line is one well-formed row, which in a large file is nearly all of them.
    """
    separator = re.escape(layout.separator)
    cell = (
        rf'(?: *(?:[^" {separator}\n][^{separator}\n]*)?|"(?:[^"\n]|"")*")' if layout.quotes else rf"[^{separator}\n]*"
    )
    regular = rf"\A(?:{cell}(?:{separator}{cell}){{{layout.width - 1}}}\n)*\z"
    with path.open("rb") as file:
        line = 1 + sum(1 for _ in islice(file, layout.header_line))
        while block := file.read(_BLOCK) + file.readline():
            block = block.removesuffix(b"\n") + b"\n"
            if layout.width > 1 and pc.match_substring_regex(pa.scalar(block), regular).as_py():
                yield _parse_block(block, line, layout)
                line += block.count(b"\n")
            else:
                records = _Records(block, file, line, layout, reading)
                yield from batched(records, list(layout.columns), reading)
                line = records.line
            reading.progress(file.tell() / path.stat().st_size)


def _parse_block(block: bytes, first_line: int, layout: Layout) -> pa.Table:
    names = [str(at) for at in range(layout.width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(block),
        pyarrow.csv.ReadOptions(column_names=names, block_size=len(block) + 1, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=layout.separator, quote_char='"' if layout.quotes else False),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    fields = {field: table.column(at) for field, at in layout.columns.items()}
    return pa.table({"line": np.arange(first_line, first_line + len(table)), **fields})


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
                    "If quotation marks are ordinary text in this file, give --no-quotes.",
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
