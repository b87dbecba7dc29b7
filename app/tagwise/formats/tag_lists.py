"""Cells that hold several tags."""

import csv

import pyarrow as pa
import pyarrow.compute as pc

from tagwise.formats.json_values import parse
from tagwise.formats.reading import Reading

TAG_LIST = pa.list_(pa.string())

_SEPARATORS = (",", "|", ";")
_BRACKETED = r'(?s)^(\[\s*\]|\[\s*".*\]|\[\s*\'.*\]|\{.*\}|<.*>)$'


def split_tags(cells: pa.Array, reading: Reading) -> pa.Array:
    """Each cell as a list. Spaces separate tags only where the format or the user says so."""
    if pa.types.is_list(cells.type):
        return cells
    cells = pc.utf8_trim_whitespace(cells.fill_null(""))
    separator = reading.options.tag_separator or reading.tag_separator
    if separator is None:
        bracketed = pc.match_substring_regex(cells.filter(pc.not_equal(cells, "")), _BRACKETED)
        if pc.all(bracketed).as_py():
            distinct = cells.dictionary_encode()
            lists = [_bracketed(cell) for cell in distinct.dictionary.to_pylist()]
            return pa.array(lists, TAG_LIST).take(distinct.indices)
        separator = _commonest_separator(cells, reading)
    return pc.utf8_split_whitespace(cells) if separator == " " else pc.split_pattern(cells, separator)


def _commonest_separator(cells: pa.Array, reading: Reading) -> str:
    counts = [pc.sum(pc.match_substring(cells, separator)).as_py() or 0 for separator in _SEPARATORS]
    separator = _SEPARATORS[counts.index(max(counts))]
    if any(counts):
        reading.tag_separator = separator
        reading.note(f"Lists of tags were split at {separator!r}; --tag-separator chooses another sign.")
    elif pc.any(pc.match_substring(cells, " ")).as_py():
        reading.note("Tags with spaces were kept whole. If spaces separate them, give --tag-separator ' '.")
    return separator


def _bracketed(cell: str) -> list[str]:
    """A list as JSON, Python, PostgreSQL or Stack Exchange writes it."""
    inside = cell[1:-1].strip()
    if cell.startswith("<"):
        return inside.split("><")
    try:
        if cell.startswith("[") and inside.startswith('"') and "', " not in inside:
            return [str(tag).encode().decode() for tag in parse(cell) if tag is not None]
        quote = "'" if cell.startswith("[") else '"'
        return next(csv.reader([inside], quotechar=quote, escapechar="\\", skipinitialspace=True), [])
    except (ValueError, csv.Error):
        return [cell]
