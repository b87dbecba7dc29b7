"""A model's values as rows.

A row for each of millions of weights would take minutes to write. A row here is a block: a run of one owner's
entries, as JSON arrays. Views unpack the blocks for operators.
"""

import io
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from tokenize import TokenError
from typing import Any

import numpy as np
import orjson
import sqlalchemy as sa

from tagwise.core.model.checking import DamagedModel
from tagwise.core.model.stored import Groups, ItemVectors, Rules, StoredModel, UserWeights
from tagwise.core.numeric.arrays import Array
from tagwise.storage import schema
from tagwise.storage.scanning import scan_rows

BLOCK = 500
PIECE = 200_000
"""Entries written in one transaction."""
ARRAY_BLOCK_BYTES, _BLOCKS_AT_ONCE = 2**17, 4
"""Both are small because requests wait while a driver decodes bytes, and while floats are parsed."""
ARRAY_PIECE = 16
"""Blocks of arrays written in one transaction."""

_RULES = schema.canonical_rules, schema.stereotype_rules, schema.individual_rules
TABLES = (*_RULES, schema.user_vectors, schema.neighbours, schema.item_vectors, schema.groups, schema.arrays)
_REALS = ("weight", "confidence")
_USERS = ("user_id", "neighbour")

Tuples = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Piece:
    """Some entries for one table, as columns: the owner's first."""

    table: sa.Table
    columns: Sequence[Array]
    offset: int

    def rows(self, model: int, users: Array | None) -> Tuples:
        """The rows to insert. Given `users`, an entry that names anyone else is left out."""
        keep = np.ones(len(self.columns[0]), bool)
        for column, values in zip(_value_columns(self.table), self.columns, strict=True):
            if users is not None and column.name in _USERS:
                keep &= np.isin(values, users)
        owners, *others = columns = [values[keep] for values in self.columns]
        if self.table is schema.groups:
            return [(model, *entry) for entry in zip(*(values.tolist() for values in columns), strict=True)]
        starts = np.union1d(np.flatnonzero(np.diff(owners)) + 1, np.arange(0, len(owners), BLOCK)).tolist()
        return [
            (model, int(owners[start]), self.offset + start, *(_encode(values[start:end]) for values in others))
            for start, end in pairwise([*starts, len(owners)])
        ]


def pieces(model: StoredModel) -> list[Piece]:
    tables: dict[sa.Table, Sequence[Array]] = {
        table: (rules.owner, *rules.antecedent.T, rules.consequent, rules.posts, rules.confidence)
        for table, rules in zip(_RULES, (model.canonical, model.stereotype, model.individual), strict=True)
    }
    tables |= {schema.groups: model.groups, schema.user_vectors: model.user_vectors}
    tables |= {schema.neighbours: model.neighbours, schema.item_vectors: model.item_vectors}
    return [
        Piece(table, [values[start : start + PIECE] for values in columns], start)
        for table, columns in tables.items()
        for start in range(0, len(columns[0]), PIECE)
    ]


def array_rows(number: int, model: StoredModel) -> Iterator[tuple[int, str, int, bytes]]:
    """Rows for the other arrays, in NumPy's file format."""
    for name, array in model.arrays.items():
        file = io.BytesIO()
        np.save(file, array, allow_pickle=False)
        for start in range(0, file.tell(), ARRAY_BLOCK_BYTES):
            yield number, name, start, bytes(file.getbuffer()[start : start + ARRAY_BLOCK_BYTES])


def read_model(
    connection: sa.Connection, number: int, summary: dict[str, Any], user_vectors: bool = True
) -> StoredModel:
    """Serving derives user vectors from live counts, and so can leave them out."""
    canonical, stereotype, individual = (_rules(*_read(connection, table, number)) for table in _RULES)
    return StoredModel(
        canonical=canonical,
        stereotype=stereotype,
        individual=individual,
        groups=Groups(*_read(connection, schema.groups, number)),
        user_vectors=UserWeights(*_read(connection, schema.user_vectors, number if user_vectors else -1)),
        neighbours=UserWeights(*_read(connection, schema.neighbours, number)),
        item_vectors=ItemVectors(*_read(connection, schema.item_vectors, number)),
        arrays=read_arrays(connection, number),
        summary=summary,
    )


def delete_user(connection: sa.Connection, models: Collection[int], user: int) -> None:
    """Delete a user's own rows, and take them out of other users' neighbours."""
    for table in TABLES:
        if "user_id" in table.c:
            connection.execute(table.delete().where(table.c.model_id.in_(models), table.c.user_id == user))
    table, listed = schema.neighbours, schema.neighbours.c.neighbour
    delimited = sa.func.replace(sa.func.replace(listed, "[", ","), "]", ",")
    # The first test is only there to spare most rows the slower second.
    naming = sa.select(table).where(listed.like(f"%{user}%"), delimited.like(f"%,{user},%"))
    for row in connection.execute(naming).all():
        entries = zip(orjson.loads(row.neighbour), orjson.loads(row.weight), strict=True)
        kept = {other: weight for other, weight in entries if other != user}
        change = table.update().values(neighbour=_encode(list(kept)), weight=_encode(list(kept.values())))
        this = {"model_id": row.model_id, "user_id": row.user_id, "block": row.block}
        connection.execute((change if kept else table.delete()).filter_by(**this))


def _value_columns(table: sa.Table) -> list[sa.Column[Any]]:
    return [column for column in table.c if column.name not in ("model_id", "block")]


def _encode(values: Array | list[Any]) -> str:
    return orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY).decode()


@contextmanager
def _decoding() -> Iterator[None]:
    """These are what numpy and orjson raise for bytes that no training wrote."""
    try:
        yield
    except (ValueError, TypeError, OverflowError, EOFError, TokenError) as error:
        raise DamagedModel(f"its stored values cannot be decoded: {error}") from error


@_decoding()
def _decode(blocks: Sequence[str], kind: type[np.generic]) -> Array:
    # numpy parses integers without holding the interpreter, but would take it anew for every float.
    if kind is np.int32:
        return np.fromstring(_joined(blocks)[1:-1], kind, sep=",")
    some = (blocks[at : at + _BLOCKS_AT_ONCE] for at in range(0, len(blocks), _BLOCKS_AT_ONCE))
    return np.concatenate([np.array(orjson.loads(_joined(each)), kind) for each in some])


def _joined(blocks: Sequence[str]) -> str:
    return "".join(blocks).replace("][", ",")


@_decoding()
def _rules(owner: Array, *others: Array) -> Rules:
    *antecedent, consequent, posts, confidence = others
    return Rules(owner, np.stack(antecedent, axis=1), consequent, posts, confidence)


def _read(connection: sa.Connection, table: sa.Table, number: int) -> list[Array]:
    columns = _value_columns(table)
    kinds = [np.float32 if column.name in _REALS else np.int32 for column in columns]
    parts: list[list[Array]] = [[np.zeros(0, kind)] for kind in kinds]
    query = sa.select(*columns).where(table.c.model_id == number).order_by(*table.primary_key)
    for owners, *others in scan_rows(connection, query, 1000 if table is schema.groups else 64):
        if table is not schema.groups:
            owners = np.repeat(owners, [block.count(",") + 1 for block in others[0]])
            others = [_decode(blocks, kind) for blocks, kind in zip(others, kinds[1:], strict=True)]
        for part, values, kind in zip(parts, (owners, *others), kinds, strict=True):
            part.append(np.asarray(values, kind))
    return [np.concatenate(parts.pop(0)) for _ in columns]


def read_arrays(connection: sa.Connection, number: int, prefixes: Sequence[str] = ("",)) -> dict[str, Array]:
    table, files = schema.arrays, dict[str, bytearray]()
    query = sa.select(table.c.name, table.c.data).where(table.c.model_id == number).order_by(*table.primary_key)
    wanted = sa.or_(*(table.c.name.startswith(prefix, autoescape=True) for prefix in prefixes))
    for (name,), (data,) in scan_rows(connection, query.where(wanted), 1):
        files.setdefault(name, bytearray()).extend(data)
    with _decoding():
        return {name: np.load(io.BytesIO(files.pop(name)), allow_pickle=False) for name in sorted(files)}
