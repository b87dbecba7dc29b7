"""Dates as people write them."""

import re
import zoneinfo
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache

from dateutil import parser

from tagwise.formats.options import DateStyle

_DAY_AND_MONTH = re.compile(r"(?<![\w:./-])(\d{1,2})([./ -]) ?(\d{1,2})\2 ?\d{2,4}(?![\d:])")
# A web log's `10/Oct/2000:13:55` and JavaScript's `GMT+0100 (CET)`, which dateutil refuses or reads as west of GMT.
_DECORATION = re.compile(r"(?<=/\d{4}):|(GMT|UTC)(?=[+-])|\(.*\)$")


class AmbiguousDate(Exception):
    """Only the user can say whether the day or the month comes first."""


def read_date(text: str, style: DateStyle | None) -> float | None:
    """Unix seconds, or None if it is no date, has no year, or has a zone whose name means several."""
    try:
        day_first = _day_first(text[:80], style)
        moment = parser.parse(_DECORATION.sub(" ", text[:81]), default=datetime.min, dayfirst=day_first, tzinfos=_zone)
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, ArithmeticError):
        return None
    return seconds if moment.year >= 1000 and len(text) <= 80 else None


def _day_first(text: str, style: DateStyle | None) -> bool:
    if not (numbers := _DAY_AND_MONTH.search(text)):
        return False
    first, second = int(numbers[1]), int(numbers[3])
    if style not in (DateStyle.DAY_FIRST, DateStyle.MONTH_FIRST):
        if first != second and max(first, second) <= 12:
            raise AmbiguousDate
    elif (second if style is DateStyle.DAY_FIRST else first) > 12:
        raise ValueError("the month is past 12")  # dateutil would quietly read it the other way.
    return style is DateStyle.DAY_FIRST


def _zone(name: str | None, offset: int | None) -> int | None:
    if offset is not None or name is None:
        return offset
    (only,) = _offsets_by_abbreviation().get(name, set())  # ValueError for one with several meanings, such as IST.
    return int(only.total_seconds())


@cache
def _offsets_by_abbreviation() -> dict[str | None, set[timedelta]]:
    """From the tz database. Files mean PST and CDT as mail defines them, and not as Manila and Havana do."""
    offsets = defaultdict(set)
    for key in zoneinfo.available_timezones() - {"Asia/Manila", "America/Havana", "Cuba"}:
        for month in (1, 7):
            moment = datetime(2020, month, 15, tzinfo=zoneinfo.ZoneInfo(key))
            offsets[moment.tzname()].add(moment.utcoffset() or timedelta())
    return dict(offsets)
