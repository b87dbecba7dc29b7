from datetime import UTC, datetime

import pytest

from tagwise.errors import Invalid
from tagwise.formats.options import DateStyle

MOMENT = datetime(2024, 3, 25, 10, tzinfo=UTC).timestamp()


@pytest.fixture
def time_of(posts_in):
    return lambda text, **options: posts_in(f'user,item,tag,time\nu,a,t,"{text}"\n', **options)["u", "a"].time


@pytest.mark.parametrize(
    "text",
    [
        "1711360800",
        "1711360800.0",
        "1711360800000",
        "1711360800000000",
        "1711360800000000000",
        "20240325100000",
        "2024-03-25T10:00:00Z",
        "2024-03-25 10:00",
        "2024-03-25 12:00:00+02",
        "2024-03-25 10:00:00 UTC",
        "2024/03/25 10:00:00",
        "25.03.2024 10:00",
        "3/25/24 10:00 AM",
        "March 25, 2024 10:00",
        "Mon, 25 Mar 2024 06:00:00 EDT",
        "2024-03-25 02:00 PST",
        "2024-03-25 21:00 AEDT",
        "2024-03-25 11:00 CET",
        "2024-03-25 10:00 GMT",
        "2024-03-25 19:00 JST",
        "2024-03-25 05:00 CDT",
        "25/Mar/2024:13:00:00 +0300",
        "Mon Mar 25 2024 11:00:00 GMT+0100 (Central European Standard Time)",
    ],
)
def test_one_moment_in_many_forms(time_of, text):
    assert time_of(text) == MOMENT


@pytest.mark.parametrize("text", ["", "0", "NULL", "0000-00-00 00:00:00"])
def test_undated(time_of, text):
    assert time_of(text) is None


@pytest.mark.parametrize(
    "text", ["10:00", "March 25", "2024-02-30", "25 March 2024 10:00 IST", "2024-03-25 10:00 CST", "1e99", "yesterday"]
)
def test_what_would_need_a_guess_is_rejected(time_of, text):
    with pytest.raises(Invalid, match="not a date"):
        time_of(text)


@pytest.mark.parametrize(
    ("text", "style", "month", "day"),
    [
        ("01/02/2024", DateStyle.DAY_FIRST, 2, 1),
        ("1.2.2024", DateStyle.MONTH_FIRST, 1, 2),
        ("01-02-24", DateStyle.DAY_FIRST, 2, 1),
        ("45323", DateStyle.SPREADSHEET_DAYS, 2, 1),
    ],
)
def test_an_ambiguous_date_names_the_option_that_settles_it(time_of, text, style, month, day):
    with pytest.raises(Invalid, match=f"line 2: .*--dates {style}"):
        time_of(text)
    assert time_of(text, dates=style) == datetime(2024, month, day, tzinfo=UTC).timestamp()


def test_the_stated_order_is_not_overruled_and_leaves_year_first_alone(time_of):
    with pytest.raises(Invalid, match="not a date"):
        time_of("25/03/2024", dates=DateStyle.MONTH_FIRST)
    assert time_of("2024/01/02", dates=DateStyle.DAY_FIRST) == datetime(2024, 1, 2, tzinfo=UTC).timestamp()
