"""What a signal is, and the layout of a list of them as columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from tagwise.core.blend.board import Board
from tagwise.core.numeric.arrays import Floats, Ints

Case = TypeVar("Case")


class Column(NamedTuple):
    name: str
    scale: float
    """The blend sees log(1 + scale * value)."""
    weight: float = 0.0
    """The built-in weight of the plain value. It picks the shortlist, and ranks it when no blend is fitted."""
    kind: str | None = None
    """The reason that this evidence gives. Context gives none."""


@dataclass(frozen=True)
class Gathering(Generic[Case]):
    """A signal that proposes candidates: it writes its columns on the board, from the given one on."""

    gather: Callable[[Case, Board, int], None]
    columns: Sequence[Column]


@dataclass(frozen=True)
class Describing(Generic[Case]):
    """A signal that is only worked out for the shortlist: it writes its columns for each key."""

    describe: Callable[[Case, Ints, Floats, int], None]
    columns: Sequence[Column]


class Layout(Generic[Case]):
    def __init__(self, gathering: Sequence[Gathering[Case]], describing: Sequence[Describing[Case]]) -> None:
        groups = [*(signal.columns for signal in gathering), *(signal.columns for signal in describing)]
        starts = [0, *accumulate(map(len, groups))]
        self.columns = [column for group in groups for column in group]
        self.position = {column.name: at for at, column in enumerate(self.columns)}
        self.gathering = [(signal.gather, start) for signal, start in zip(gathering, starts, strict=False)]
        self.describing = [
            (signal.describe, start) for signal, start in zip(describing, starts[len(gathering) :], strict=False)
        ]
        self.gathered = starts[len(gathering)]
        self.width = len(self.columns)
        self.scales: Floats = np.array([column.scale for column in self.columns], np.float32)
        self.weights: Floats = np.array([column.weight for column in self.columns], np.float32)
        self.kinds = list(dict.fromkeys(column.kind for column in self.columns if column.kind))
        self.last_resort = self.kinds.index("popular")
        self.kind_of: Ints = np.array([[*self.kinds, None].index(column.kind) for column in self.columns], np.int32)
        """Each column's position in `kinds`. Context comes one past the end."""
