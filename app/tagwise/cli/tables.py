"""Plain tables for the commands that list things."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from rich.console import Console
from rich.table import Table
from rich.text import Text


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        # A name or label is neither markup nor a terminal's escape sequence.
        cells = ("" if cell is None else str(cell) for cell in row)
        table.add_row(*(Text(cell if cell.isprintable() else repr(cell)) for cell in cells))
    Console().print(table)


def moment(time: float | None) -> str | None:
    return None if time is None else f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%SZ}"
