"""The rows that every reader yields.

A batch is a DuckDB relation with a `line` column and any of `options.FIELDS`, as text and as found in the file. `tags`,
`machine_tags` and `folder` may be lists of text instead. A personal export may name its `owner` in place of a `user`.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from duckdb import DuckDBPyRelation

from tagwise.formats.reading import Reading

Batch = DuckDBPyRelation
Batches = Iterator[Batch]
Row = Mapping[str, str | list[str] | None]

BATCH_ROWS = 50_000
_BATCH_CHARACTERS = 16 << 20

as_json = json.JSONEncoder(ensure_ascii=False).encode


def batched(rows: Iterable[tuple[int, Row]], fields: Sequence[str], reading: Reading) -> Batches:
    """Batches from numbered rows, for the readers that go row by row."""
    waiting: list[tuple[int, Row]] = []
    characters = 0
    for numbered in rows:
        waiting.append(numbered)
        characters += sum(len(value) for value in numbered[1].values() if value)
        if len(waiting) == BATCH_ROWS or characters > _BATCH_CHARACTERS:
            yield _batch(waiting, fields, reading)
            waiting, characters = [], 0
    if waiting:
        yield _batch(waiting, fields, reading)


def _batch(rows: list[tuple[int, Row]], fields: Sequence[str], reading: Reading) -> Batch:
    columns: dict[str, Any] = {"line": np.array([line for line, _ in rows])}
    selected = ["line"]
    for field in fields:
        values: list[Any] = [row.get(field) for _, row in rows]
        if any(isinstance(value, list) for value in values):
            if mixed := [
                line for (line, _), value in zip(rows, values, strict=True) if isinstance(value, str) and value
            ]:
                raise reading.error(f"{field} is text here, but a list elsewhere. Write it one way.", mixed[0])
            values = [as_json(value) if value else "[]" for value in values]
            selected.append(f"{list_from_json(field)} AS {field}")
        else:
            selected.append(f'"{field}"::TEXT AS "{field}"')
        columns[field] = np.array(values, object)
    reading.sql.register("gathered", columns)
    return reading.sql.sql(f"SELECT {', '.join(selected)} FROM gathered")


def list_from_json(column: str) -> str:
    return f"""from_json({column}::TEXT, '["TEXT"]')"""


def literal(text: str) -> str:
    """Text as an SQL constant."""
    return "'" + text.replace("'", "''") + "'"


def among(texts: Iterable[str]) -> str:
    return f"IN ({', '.join(map(literal, texts))})"
