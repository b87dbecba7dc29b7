"""Times as files write them, as Unix seconds."""

import re
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser
from numpy.typing import NDArray

from tagwise.formats.options import DateStyle
from tagwise.formats.reading import shown
from tagwise.records import EARLIEST, LATEST

Seconds = NDArray[np.float64]

_NONE = pa.array(["", "null", "none", "nan", "nat", "na", "n/a", "\\n", "-", "0000-00-00", "0000-00-00 00:00:00"])
_NUMBER = r"^-?[0-9]{1,20}(\.[0-9]{0,20})?([eE]\+?[0-9]{1,2})?$"
_DIGITS_ONLY_DATE = r"^(19|20)[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9]([0-2][0-9][0-5][0-9][0-5][0-9])?$"
_DAY_AND_MONTH = re.compile(r"(?<![\w:./-])(\d{1,2})([./ -]) ?(\d{1,2})\2 ?\d{2,4}(?![\d:])")
_ZONES = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_SPREADSHEET_EPOCH = 25569


class AmbiguousDate(Exception):
    """A time that only the user can settle."""

    def __init__(self, position: int, message: str) -> None:
        super().__init__(message)
        self.position = position


def read_times(texts: pa.Array, style: DateStyle | None) -> tuple[Seconds, NDArray[np.bool_]]:
    """Each text's time (NaN for none), and whether it is unreadable. A time with no zone is UTC."""
    seconds = np.full(len(texts), np.nan)
    given = ~pc.is_in(pc.utf8_lower(texts), _NONE).to_numpy(zero_copy_only=False)
    numeric = pc.match_substring_regex(texts, _NUMBER).to_numpy(zero_copy_only=False)
    if style in (None, DateStyle.DAY_FIRST, DateStyle.MONTH_FIRST):
        digits_only = pc.match_substring_regex(texts.filter(numeric), _DIGITS_ONLY_DATE)
        numeric &= not pc.all(digits_only).as_py()
    numbers = texts.filter(numeric).cast(pa.float64()).to_numpy()
    if style is None and len(numbers) and ((numbers > 30_000) & (numbers < 60_000)).all():
        first = int(numeric.argmax())
        raise AmbiguousDate(
            first,
            f"the time {shown(texts[first].as_py())} looks like a spreadsheet's count of days. "
            "Give --dates spreadsheet-days or --dates unix-seconds.",
        )
    seconds[numeric] = _from_numbers(numbers, style)
    given[numeric] = numbers != 0  # What browsers write for no date.

    written = np.flatnonzero(given & ~numeric)
    for position, text in zip(written.tolist(), texts.take(written).to_pylist(), strict=True):
        seconds[position] = _from_text(text, style, position)
    readable = (seconds >= EARLIEST) & (seconds <= LATEST)
    return np.where(given & readable, seconds.round(6), np.nan), given & ~readable


def _from_numbers(numbers: Seconds, style: DateStyle | None) -> Seconds:
    if style is DateStyle.SPREADSHEET_DAYS:
        return ((numbers - _SPREADSHEET_EPOCH) * 86400).round()
    if style is DateStyle.UNIX_SECONDS:
        return numbers
    if style is DateStyle.UNIX_MILLISECONDS:
        return numbers / 1000
    # 1e11 is the year 5138 in seconds and 1973 in milliseconds, and so on for each finer unit.
    return numbers / 1000.0 ** np.searchsorted([1e11, 1e14, 1e17], np.abs(numbers), side="right")


def _from_text(text: str, style: DateStyle | None, position: int) -> float:
    try:
        moment = datetime.fromisoformat(text) if _is_iso(text) else _written(text, style, position)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, ArithmeticError):
        return np.nan


# Databases write these by the million, and dateutil takes a hundred times as long over one.
_is_iso = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?").fullmatch


def _written(text: str, style: DateStyle | None, position: int) -> datetime:
    if len(text) > 80:
        raise ValueError
    day_first = False
    if numbers := _DAY_AND_MONTH.search(text):
        first, second = int(numbers[1]), int(numbers[3])
        if style in (DateStyle.DAY_FIRST, DateStyle.MONTH_FIRST):
            day_first = style is DateStyle.DAY_FIRST
            if (second if day_first else first) > 12:
                raise ValueError  # dateutil would quietly read it the other way.
        elif first != second and max(first, second) <= 12:
            raise AmbiguousDate(
                position,
                f"the date {shown(text)} could have its day or its month first. "
                "Give --dates day-first or --dates month-first.",
            )
    # dateutil does not know the colon in a web log's `10/Oct/2000:13:55`, and reads JavaScript's `GMT+0100` as west.
    text = re.sub(r"(?<=/\d{4}):|(GMT|UTC)(?=[+-])|\(.*\)$", " ", text)
    moment = parser.parse(text, default=datetime(1, 1, 1), dayfirst=day_first, tzinfos=_zone)
    if moment.year < 1000:
        raise ValueError  # It has no year.
    return moment


def _zone(name: str | None, offset: int | None) -> int | None:
    if offset is not None or name is None:
        return offset
    if name not in _ZONES:
        raise ValueError  # Such as CST or IST, which mean different things in different countries.
    return _ZONES[name] * 3600
