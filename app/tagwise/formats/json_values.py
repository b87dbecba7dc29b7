"""JSON text as records, and their values as the text of a row."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from tagwise import limits
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Row

Record = Mapping[str, Any]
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


def rows_of(records: Records, fields_of: Callable[[Record], Record], reading: Reading) -> Iterator[tuple[int, Row]]:
    """Each record's row. `fields_of` picks the fields from a flattened record."""
    for number, record in records:
        try:
            if not isinstance(record, dict):
                raise ValueError("the record is not a JSON object")
            row = {field: _cell(field, value) for field, value in fields_of(flatten(record)).items()}
        except UnicodeError:
            reading.unreadable(number, "the record holds half of a surrogate pair, which is not text")
        except ValueError as error:
            reading.unreadable(number, str(error))
        else:
            yield number, row


def _cell(field: str, value: Any) -> str | list[str] | None:
    if isinstance(value, list) and field in ("tags", "machine_tags", "folder"):
        return [_text(field, _name(entry)) for entry in value if entry is not None]
    return None if value is None else _text(field, value)


def _name(tag: Any) -> Any:
    """Many tools write each tag as an object."""
    return next((tag[key] for key in ("name", "tag", "label") if key in tag), tag) if isinstance(tag, dict) else tag


def _text(field: str, value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str):
        raise ValueError(f"{field} is a list or an object where text is expected")
    value.encode()
    return value
