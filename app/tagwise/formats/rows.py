"""The rows that every reader yields.

A batch is an Arrow table with a `line` column and any of `options.FIELDS`, as text and as found in the file. `tags`,
`machine_tags` and `folder` may be lists of text instead. A personal export may name its `owner` in place of a `user`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from tagwise.formats.reading import Reading

Batches = Iterator[pa.Table]
Row = Mapping[str, str | list[str] | None]

BATCH_ROWS = 50_000
_BATCH_CHARACTERS = 16 << 20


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


def _batch(rows: list[tuple[int, Row]], fields: Sequence[str], reading: Reading) -> pa.Table:
    columns = {"line": pa.array([line for line, _ in rows], pa.int64())}
    for field in fields:
        values: list[Any] = [row.get(field) for _, row in rows]
        if any(isinstance(value, list) for value in values):
            if mixed := [
                line for (line, _), value in zip(rows, values, strict=True) if isinstance(value, str) and value
            ]:
                raise reading.error(f"{field} is text here, but a list elsewhere. Write it one way.", mixed[0])
            columns[field] = pa.array([value or [] for value in values], pa.list_(pa.string()))
        else:
            columns[field] = pa.array(values, pa.string())
    return pa.table(columns)
