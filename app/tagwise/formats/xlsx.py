"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import date
from itertools import islice
from typing import Any

import openpyxl

from tagwise import limits
from tagwise.errors import TagwiseError
from tagwise.formats.columns import HEADER_SEARCH_ROWS, find_header, map_columns, no_header, plain
from tagwise.formats.reading import Reading, shown
from tagwise.formats.rows import Batches, Row, batched
from tagwise.formats.source import Source, check_unpacked, size
from tagwise.formats.tool_rows import read_tool, recognise
from tagwise.formats.tools import TABLE_TOOLS

_EXCEL_ROWS = 1 << 20


def read_xlsx(source: Source, reading: Reading) -> Batches:
    reading.report.format, reading.report.unit = "xlsx", "row"
    # An open file, because openpyxl refuses a path by its extension.
    with _failures_explained(reading), source.path.open("rb") as file:
        _check_archive(zipfile.ZipFile(file), source, reading)
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
            sheet, header_row, header = _choose_sheet(book, reading)
            columns = {plain(name): at for at, name in enumerate(header)}
            if tool := recognise(TABLE_TOOLS, columns.keys(), reading):
                yield from read_tool(tool, _rows(sheet, header_row, columns, reading), reading)
            else:
                columns = map_columns(header, reading)
                yield from batched(_rows(sheet, header_row, columns, reading), list(columns), reading)


@contextmanager
def _failures_explained(reading: Reading) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles and other parts that are not read.
            yield
    except TagwiseError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged workbook.
        raise reading.error(f"the workbook is damaged ({shown(str(error))}). Save it again, or as CSV.") from None


def _check_archive(archive: zipfile.ZipFile, source: Source, reading: Reading) -> None:
    if not any(name.startswith("xl/") for name in archive.namelist()):
        raise reading.error("this is a zip archive, not an xlsx workbook. Unzip it, or save the sheet as xlsx or CSV.")
    unpacked = sum(member.file_size for member in archive.infolist())
    check_unpacked(unpacked, reading, source.path.stat().st_size)
    if unpacked > limits.MAX_WORKBOOK_BYTES:
        raise reading.error(f"the workbook unpacks to more than {size(limits.MAX_WORKBOOK_BYTES)}. Save it as CSV.")


def _choose_sheet(book: Any, reading: Reading) -> tuple[Any, int, list[str]]:
    """The one sheet that holds a table, the number of its header row, and the header."""
    wanted = reading.options.sheet
    sheets = [s for s in book.worksheets if (s.title == wanted if wanted else s.sheet_state == "visible")]
    if not sheets:
        raise reading.error(f"choose {reading.options.named('sheet')} from {', '.join(map(shown, book.sheetnames))}.")
    tables = []
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state a wrong size, which would cut the table short.
        top = [[_text(cell) for cell in row] for row in islice(sheet.iter_rows(), HEADER_SEARCH_ROWS)]
        if (at := find_header(top, reading)) is not None:
            tables.append((sheet, at + 1, top[at]))
    # A cover sheet may well have a cell that says "Title" or "Notes".
    tables = [table for table in tables if sum(map(bool, table[2])) > 1 and len(tables) > 1] or tables
    if not tables:
        raise no_header(reading)
    if len(tables) > 1:
        names = ", ".join(shown(sheet.title) for sheet, _, _ in tables)
        raise reading.error(f"several sheets hold a table. Choose {reading.options.named('sheet')} from {names}.")
    return tables[0]


def _rows(sheet: Any, header_row: int, columns: Mapping[str, int], reading: Reading) -> Iterator[tuple[int, Row]]:
    below = sheet.iter_rows(min_row=header_row + 1, max_col=max(columns.values()) + 1)
    for number, cells in enumerate(below, header_row + 1):
        if number > _EXCEL_ROWS:
            raise reading.error("the sheet has more rows than Excel allows. Save it as CSV.")
        if errors := [field for field, at in columns.items() if cells[at].data_type == "e"]:
            reading.unreadable(number, f"{errors[0]} is the error {shown(_text(cells[columns[errors[0]]]))}")
        else:
            yield number, {field: _text(cells[at]) for field, at in columns.items()}


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # The sheet shows 007 and stores 7.
    return "" if value is None else str(value)
