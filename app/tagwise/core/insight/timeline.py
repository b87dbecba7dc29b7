"""A user's interests over time."""

import numpy as np

from tagwise.core.insight.shapes import Period, Series, Timeline
from tagwise.core.insight.view import View
from tagwise.core.numeric.arrays import Array

MAX_PERIODS = 40
MAX_SERIES = 6

# A period's calendar unit, how many of them it spans, and the first to start one: 5 January 1970 was a Monday.
_PERIODS: dict[Period, tuple[str, int, int]] = {
    "day": ("D", 1, 0),
    "week": ("D", 7, 4),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, 0),
}


def _periods(first: float, last: float) -> tuple[Period, Array]:
    """The shortest calendar period in UTC of which few enough cover the times, and the start of each."""
    ends = np.floor([first, last]).astype(np.int64).astype("datetime64[s]")
    for period, (unit, step, origin) in _PERIODS.items():  # noqa: B007
        low, high = (ends.astype(f"datetime64[{unit}]").astype(np.int64) - origin) // step
        if high - low < MAX_PERIODS:
            break
    numbers = np.arange(max(low, high - MAX_PERIODS + 1), high + 1)
    return period, (numbers * step + origin).astype(f"datetime64[{unit}]").astype("datetime64[s]")


def timeline_of(view: View, first: float, last: float) -> Timeline:
    """Posts in each period between two times: all of the user's, and those with each of their most used tags."""
    posts, history = view.library.posts, view.library.user_posts[view.user]
    period, starts = _periods(first, last)
    times = posts.time[history]
    bounds = np.append(times.searchsorted(starts.astype(np.int64)), times.searchsorted(last, "right"))
    sizes = np.diff(bounds)
    lengths, tags = posts.tags.take(history[bounds[0] : bounds[-1]])
    when = np.repeat(np.repeat(np.arange(len(starts)), sizes), lengths)
    distinct, uses = np.unique(tags, return_counts=True)
    shown = distinct[view.top(distinct, uses, MAX_SERIES)]
    series: list[Series] = [
        {"tag": name, "posts": np.bincount(when[tags == tag], minlength=len(starts)).tolist()}
        for tag, name in zip(shown, view.spell(shown), strict=True)
    ]
    labels = np.datetime_as_string(starts, timezone="UTC").tolist()
    return {"period": period, "starts": labels, "posts": sizes.tolist(), "series": series}
