"""Cells that hold several tags."""

import ast
import csv
import warnings

from tagwise.formats.cells import Cells
from tagwise.formats.json_values import parse
from tagwise.formats.reading import Reading
from tagwise.formats.rows import as_json, list_from_json, literal

_SEPARATORS = (",", "|", ";")
_BRACKETED = literal(r"""(?s)\s*(|\[\s*\]|\[\s*["'].*\]|\{.*\}|<.*>)\s*""")


def split_tags(cells: Cells, field: str, reading: Reading) -> str:
    """SQL for each cell as a list. Spaces separate tags only where the format or the user says so."""
    separator = reading.options.tag_separator or reading.tag_separator
    if separator is None and not cells.any(f"NOT regexp_full_match({field}, {_BRACKETED})"):
        distinct = cells.rows(f"SELECT DISTINCT {field} FROM cells")
        cells.fill(field, field, {cell: as_json(_bracketed(cell.strip())) for (cell,) in distinct})
        return list_from_json(field)
    separator = separator or _commonest_separator(cells, field, reading)
    if separator == " ":
        return f"regexp_split_to_array({field}, '[\\s\\pZ]+')"
    return f"string_split({field}, {literal(separator)})"


def _commonest_separator(cells: Cells, field: str, reading: Reading) -> str:
    sums = ", ".join(f"count(*) FILTER (contains({field}, '{sign}'))" for sign in (*_SEPARATORS, " "))
    *counts, spaced = cells.first(f"SELECT {sums} FROM cells")
    separator: str = _SEPARATORS[counts.index(max(counts))]
    option = reading.options.named("tag_separator")
    if any(counts):
        reading.tag_separator = separator
        reading.note(f"Lists of tags were split at {separator!r}; {option} chooses another sign.")
    elif spaced:
        reading.note(f"Tags with spaces were kept whole. If spaces separate them, give a space as {option}.")
    return separator


def _bracketed(cell: str) -> list[str]:
    """A list as JSON, Python, PostgreSQL or Stack Exchange writes it."""
    inside = cell[1:-1].strip()
    if cell.startswith("<"):
        return inside.split("><")
    try:
        if cell.startswith("["):
            return [str(tag).encode().decode() for tag in _list(cell) if tag is not None]
        return next(csv.reader([inside], escapechar="\\", skipinitialspace=True), [])
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError, csv.Error):
        return [cell]


def _list(cell: str) -> list[object]:
    try:
        return list(parse(cell))
    except ValueError:
        # Python quotes each text in its own way: ['craft', "it's"].
        with warnings.catch_warnings(action="ignore"):
            return list(ast.literal_eval(cell))
