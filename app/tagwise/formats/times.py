"""A column of times, as microseconds. Numbers and ISO 8601 come by the million, so DuckDB reads those itself."""

from tagwise.formats.cells import Cells
from tagwise.formats.dates import AmbiguousDate, read_date
from tagwise.formats.options import DateStyle
from tagwise.formats.reading import Reading, shown
from tagwise.formats.rows import among
from tagwise.records import EARLIEST, LATEST

_NONE = among(["", "null", "none", "nan", "nat", "na", "n/a", "\\n", "-", "0000-00-00", "0000-00-00 00:00:00"])
_NUMBER = r"regexp_full_match(time, '-?\d{1,20}(\.\d{0,20})?([eE]\+?\d{1,2})?')"
_ISO = r"regexp_full_match(time, '\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?')"
_DIGITS_ONLY_DATE = r"regexp_full_match(time, '(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d([0-2]\d[0-5]\d[0-5]\d)?')"
_SPREADSHEET_EPOCH = 25569

DERIVED = f"""CASE WHEN {_NUMBER} THEN time::DOUBLE END AS number,
    CASE WHEN number IS NULL AND {_ISO} THEN epoch_us(try_cast(time AS TIMESTAMPTZ)) END AS written"""
"""The columns that `read_times` needs among the cells."""

_MICROSECONDS = {
    DateStyle.SPREADSHEET_DAYS: f"round((number - {_SPREADSHEET_EPOCH}) * 86400) * 1e6",
    DateStyle.UNIX_SECONDS: "number * 1e6",
    DateStyle.UNIX_MILLISECONDS: "number * 1e3",
}
# 1e11 is the year 5138 in seconds and 1973 in milliseconds, and so on for each finer unit.
_BY_SIZE = """number * CASE WHEN abs(number) < 1e11 THEN 1e6 WHEN abs(number) < 1e14 THEN 1e3
    WHEN abs(number) < 1e17 THEN 1 ELSE 1e-3 END"""


def read_times(cells: Cells, reading: Reading) -> tuple[str, str]:
    """SQL for a row's time, and for whether it is unreadable. A time with no zone is UTC."""
    style = reading.options.dates or reading.dates
    if style not in _MICROSECONDS and not cells.any(f"number IS NOT NULL AND NOT {_DIGITS_ONLY_DATE}"):
        cells.rows("UPDATE cells SET number = NULL WHERE number IS NOT NULL")
    if style is None and cells.any("number IS NOT NULL") and not cells.any("number <= 30000 OR number >= 60000"):
        line, text = cells.first("SELECT line, time FROM cells WHERE number IS NOT NULL LIMIT 1")
        choice = _choice(reading, DateStyle.SPREADSHEET_DAYS, DateStyle.UNIX_SECONDS)
        raise reading.error(f"the time {shown(text)} looks like a spreadsheet's count of days. {choice}", line)

    in_words = f"number IS NULL AND written IS NULL AND lower(trim(time)) NOT {_NONE}"
    read = {}
    for text, line in cells.rows(f"SELECT time, min(line) FROM cells WHERE {in_words} GROUP BY time ORDER BY 2"):
        try:
            if (seconds := read_date(text.strip(), style)) is not None:
                read[text] = str(round(seconds * 1e6))
        except AmbiguousDate:
            choice = _choice(reading, DateStyle.DAY_FIRST, DateStyle.MONTH_FIRST)
            raise reading.error(
                f"the date {shown(text)} could have its day or its month first. {choice}", line
            ) from None
    cells.fill("written", "time", read)

    # Browsers write 0 for no date.
    counted = _MICROSECONDS.get(style, _BY_SIZE) if style else _BY_SIZE
    time = f"coalesce(written, CASE WHEN number <> 0 THEN coalesce(try_cast({counted} AS BIGINT), {2**62}) END)"
    return time, f"({in_words}) OR {time} NOT BETWEEN {EARLIEST * 10**6} AND {LATEST * 10**6}"


def _choice(reading: Reading, *styles: DateStyle) -> str:
    return f"Give {' or '.join(reading.options.named('dates', style) for style in styles)}."
