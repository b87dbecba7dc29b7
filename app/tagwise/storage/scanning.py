"""Reading whole tables in pieces small enough that a serving thread never waits long for the interpreter."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sqlalchemy as sa

from tagwise.core.numeric.arrays import Longs

IDS_AT_ONCE = 20_000
ROWS_AT_ONCE = 500


def scan_integers(
    connection: sa.Connection,
    key: sa.Column[int],
    *columns: sa.ColumnElement[Any],
    where: Any = True,
    at_once: int = IDS_AT_ONCE,
) -> Iterator[list[Longs]]:
    """Columns as arrays, a range of `key` at a time."""
    for start in range(0, _limit(connection, key), at_once):
        found = read_integers(connection, key, *columns, where=sa.and_(key >= start, key < start + at_once, where))
        if len(found[0]):
            yield found


def read_integers(connection: sa.Connection, *columns: sa.ColumnElement[Any], where: Any) -> list[Longs]:
    """Columns as arrays, in any one order. None may hold a NULL.

    The database joins each column into one string and numpy parses it, so no row becomes a Python object.
    """
    joined = (sa.func.aggregate_strings(sa.cast(column, sa.Text), ",") for column in columns)
    texts = connection.execute(sa.select(*joined).where(where)).one()
    return [np.fromstring(text or "", np.int64, sep=",") for text in texts]


def scan_rows(connection: sa.Connection, query: sa.Select[Any], rows: int = ROWS_AT_ONCE) -> Iterator[list[Any]]:
    """A query's result as columns, each a tuple of at most `rows` values."""
    with connection.execute(query.execution_options(yield_per=rows)) as result:
        for part in result.partitions():
            yield list(zip(*part, strict=True))


def _limit(connection: sa.Connection, key: sa.Column[int]) -> int:
    highest = connection.scalar(sa.select(sa.func.max(key)))
    return 0 if highest is None else highest + 1
