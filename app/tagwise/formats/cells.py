"""One batch while it is cleaned: the table `cells`, with blank rows left out and the space around values removed."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batch, literal


@cache
def _white_space() -> str:
    return literal("".join(filter(str.isspace, map(chr, range(0x3001)))))


def trimmed(text: str) -> str:
    """DuckDB's trim is slow, so it gets only the values that do not begin and end in visible ASCII."""
    plain = f"ascii({text}) BETWEEN 33 AND 126 AND ascii({text}[-1]) BETWEEN 33 AND 126"
    return f"CASE WHEN {plain} THEN {text} ELSE trim({text}, {_white_space()}) END"


class Cells:
    def __init__(self, batch: Batch, reading: Reading, derived: str) -> None:
        """No text is null. `derived` selects further columns from the fields."""
        self._sql = reading.sql
        kinds = dict(zip(batch.columns, map(str, batch.types), strict=True))
        self.fields = kinds.keys() - {"line"}
        self.lists = {field for field in self.fields if kinds[field].endswith("[]")}
        values, filled = ["line"], []
        for field in self.fields:
            name = f'"{field}"'
            value = name if field in self.lists or reading.exact else trimmed(name)
            values.append(f"coalesce({value}, {'[]' if field in self.lists else literal('')}) AS {name}")
            filled.append(f"len({name}) > 0" if field in self.lists else f"{name} <> ''")
        self._sql.register("batch", batch)
        self.count: int = self.first(
            f"""CREATE OR REPLACE TEMP TABLE cells AS
            SELECT *, {derived} FROM (SELECT {", ".join(values)} FROM batch) WHERE {" OR ".join(filled)}"""
        )[0]

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return self._sql.execute(query).fetchall()

    def first(self, query: str) -> tuple[Any, ...]:
        return self.rows(query)[0]

    def any(self, condition: str) -> bool:
        return bool(self.rows(f"SELECT 1 FROM cells WHERE {condition} LIMIT 1"))

    def fill(self, column: str, by: str, values: Mapping[str, str]) -> None:
        """Set a column to what Python made of each text in the column `by`."""
        if values:
            pairs = {"old": np.array([*values], object), "new": np.array([*values.values()], object)}
            self._sql.register("made", pairs)
            self._sql.execute(f'UPDATE cells SET {column} = made."new" FROM made WHERE cells.{by} = made."old"')

    def drop(self, row_ids: list[int]) -> None:
        if row_ids:
            self._sql.register("dropped", {"row": np.array(row_ids)})
            self._sql.execute('DELETE FROM cells WHERE rowid IN (SELECT "row" FROM dropped)')
