"""Named tuples of arrays that training learns and a model stores."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar, runtime_checkable

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.model.checking import DamagedModel, IdLimits, require
from tagwise.core.model.relabelling import Relabelling
from tagwise.core.numeric.arrays import Array
from tagwise.core.numeric.shards import Runner


class TrainingData(NamedTuple):
    library: Library
    public: Corpus
    """The only posts from which a table may be learned, since it serves everyone."""
    heard: Corpus
    """Those that have tags, with no account past its allowance. Anything about tags is learned from these."""
    seed: int
    run: Runner


class Arrays(Protocol):
    """A named tuple of arrays. None may have a row for a user, since erasure cannot reach into it."""

    @classmethod
    def empty(cls) -> Self:
        """What serves until the first training. Stored arrays must have the same types and dimensions."""

    def check(self, limits: IdLimits) -> None:
        """Raise DamagedModel for anything that would lead a kernel out of bounds."""


@runtime_checkable
class HoldsTags(Protocol):
    """A table that names tags, and so has to follow their merges."""

    def relabelled(self, relabelling: Relabelling) -> Self: ...


Kind = TypeVar("Kind", bound=Arrays)


@dataclass(frozen=True, eq=False)
class Table(Generic[Kind]):
    name: str
    kind: type[Kind]
    learn: Callable[[TrainingData], Kind]


def stored_arrays(**tables: Any) -> dict[str, Array]:
    """Named tuples as a model's named arrays."""
    return {f"{name}.{field}": array for name, table in tables.items() for field, array in table._asdict().items()}


def read_array(arrays: Mapping[str, Array], name: str, like: Array) -> Array:
    if name not in arrays:
        raise DamagedModel(f"{name} is missing")
    array = arrays[name]
    require(array.dtype == like.dtype and array.ndim == like.ndim, f"{name} has the wrong type")
    require(array.dtype.kind != "f" or np.isfinite(array).all(), f"{name} is not finite")
    # Kernels are typed by writability too, so each array is made writable rather than compile them twice.
    return np.require(array, requirements=["C", "W"])


def read_arrays(arrays: Mapping[str, Array], name: str, like: Any) -> Any:
    """A named tuple of arrays with the types of an empty one."""
    return like._make(read_array(arrays, f"{name}.{field}", empty) for field, empty in like._asdict().items())


def read_table(arrays: Mapping[str, Array], name: str, kind: type[Kind], limits: IdLimits) -> Kind:
    table: Kind = read_arrays(arrays, name, kind.empty())
    table.check(limits)
    return table
