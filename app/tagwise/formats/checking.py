"""Checks on whole columns, which leave out the rows that fail and say why."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tagwise.errors import Invalid
from tagwise.formats.dates import AmbiguousDate, read_times
from tagwise.formats.reading import Reading, shown

Array = NDArray[Any]
Flags = NDArray[np.bool_]

_YES = ["1", "1.0", "true", "t", "yes", "y", "on", "x"]
_NO = ["0", "0.0", "false", "f", "no", "n", "off"]
_RESERVED = pa.array(["", ".", ".."])
_HIDDEN, _SHOWN = ["private", "unlisted", "hidden"], ["public", "shared"]


def flags(mask: pa.Array) -> Flags:
    return np.asarray(mask.fill_null(False).to_numpy(zero_copy_only=False))


class Checks:
    """The faults in one batch: the first of each row."""

    def __init__(self, lines: Array, reading: Reading) -> None:
        self._lines, self._reading = lines, reading
        self._faults: dict[int, str] = {}

    def fail(self, row: int, reason: str) -> None:
        self._faults.setdefault(row, reason)

    def names(self, values: pa.Array, limit: int, check: Callable[[str], object], rows: Array | None = None) -> None:
        """Apply one of the checks in `records` to the few values that could fail it."""
        if values.null_count == len(values):
            return
        length = pc.binary_length(values)
        suspect = pc.or_(pc.greater(length, limit), pc.is_in(values, _RESERVED))
        if b"\0" in values.buffers()[2].to_pybytes():  # One search of all the text is far quicker than one a row.
            suspect = pc.or_(suspect, pc.match_substring(values, "\0"))
        positions = np.flatnonzero(flags(suspect))
        for position, value in zip(positions.tolist(), values.take(positions).to_pylist(), strict=True):
            try:
                check(value)
            except Invalid as error:
                self.fail(position if rows is None else int(rows[position]), f"{error.field} {error.message}")

    def times(self, texts: pa.Array) -> pa.Array:
        """Microseconds."""
        coded = pc.utf8_trim_whitespace(texts.fill_null("")).dictionary_encode()
        codes = coded.indices.to_numpy()
        try:
            seconds, unreadable = read_times(coded.dictionary, self._reading.options.dates or self._reading.dates)
        except AmbiguousDate as error:
            raise self._reading.error(str(error), int(self._lines[np.argmax(codes == error.position)])) from None
        for row in np.flatnonzero(unreadable[codes]).tolist():
            self.fail(row, f"the time {shown(texts[row].as_py())} is not a date that can be read, such as 2024-01-31")
        micros = (np.nan_to_num(seconds) * 1e6).round().astype(np.int64)
        return pa.array(micros[codes], mask=np.isnan(seconds)[codes])

    def privacy(self, texts: pa.Array, field: str) -> pa.Array:
        """Whether each row is private, by its `private` or its `public` cell. Null where it does not say."""
        words = pc.utf8_lower(pc.utf8_trim_whitespace(texts.fill_null("")))
        hidden, visible = (_YES, _NO) if field == "private" else (_NO, _YES)
        private = flags(pc.is_in(words, pa.array(hidden + _HIDDEN)))
        said = private | flags(pc.is_in(words, pa.array(visible + _SHOWN)))
        for row in np.flatnonzero(~said & flags(pc.not_equal(words, ""))).tolist():
            self.fail(row, f"{field} is {shown(texts[row].as_py())}, not true or false")
        return pa.array(private, mask=~said)

    def passed(self) -> Flags:
        """Reject the faulty rows, and mark the others."""
        good = np.ones(len(self._lines), np.bool_)
        for row, reason in sorted(self._faults.items()):
            self._reading.reject(int(self._lines[row]), reason)
            good[row] = False
        return good
