"""JSON text as records, and their values as the text of a row."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from tagwise import limits
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Row
from tagwise.formats.tools.tool import Record, as_text, tag_names

Records = Iterable[tuple[int, Any]]

# Numbers stay as written, since they may be ids.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None).decode


def parse(text: str) -> Any:
    """Raises ValueError."""
    try:
        return _decode(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def flatten(record: Record, prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """Objects within the record become keys such as `content.url`."""
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth < limits.MAX_RECORD_DEPTH:
            flat.update(flatten(value, f"{prefix}{key}.", depth + 1))
        else:
            flat[prefix + key] = value
    return flat


def rows_of(records: Records, row_of: Callable[[Record], Row], reading: Reading) -> Iterator[tuple[int, Row]]:
    """Each record's row. `row_of` raises ValueError for a record that has none."""
    for number, record in records:
        try:
            if not isinstance(record, dict):
                raise ValueError("the record is not a JSON object")
            row = row_of(record)
        except UnicodeError:
            reading.unreadable(number, "the record holds half of a surrogate pair, which is not text")
        except ValueError as error:
            reading.unreadable(number, str(error))
        else:
            yield number, row


def picked(record: Record, keys: Mapping[str, str]) -> Row:
    """The value at each field's key."""
    flat = flatten(record)
    return {field: _cell(field, flat.get(key)) for field, key in keys.items()}


def _cell(field: str, value: Any) -> str | list[str] | None:
    if isinstance(value, list) and field in ("tags", "machine_tags", "folder"):
        return tag_names(value)
    return as_text(value, field)
