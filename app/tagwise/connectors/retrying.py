"""Trying again after a failure that may pass."""

import time
from collections.abc import Callable
from typing import TypeVar

from tagwise.errors import TagwiseError

PAUSES = (0.5, 1.0, 2.0, 4.0, 8.0)
"""Seconds before each further attempt."""
LONGEST_PAUSE = 120

_Result = TypeVar("_Result")


class Transient(TagwiseError):
    """A timeout, a lost connection, a 429 or a 5xx. What was asked may have been done all the same."""

    def __init__(self, message: str, retry_after: str | None = None) -> None:
        super().__init__(message)
        self.retry_after = float(retry_after) if retry_after and retry_after.isdecimal() else 0


class GaveUp(TagwiseError):
    """A transient failure that did not pass."""


def is_transient(status: int) -> bool:
    return status in (408, 429) or status >= 500


def retrying(attempt: Callable[[], _Result]) -> _Result:
    pauses = iter(PAUSES)
    while True:
        try:
            return attempt()
        except Transient as failure:
            if failure.retry_after > LONGEST_PAUSE:
                raise TagwiseError(f"{failure} It asks for a pause of {failure.retry_after:,.0f} seconds.") from None
            if (pause := next(pauses, None)) is None:
                raise GaveUp(f"{failure} It was tried {len(PAUSES) + 1} times.") from None
            time.sleep(max(pause, failure.retry_after))
