"""What a signal declares: its columns, what it needs from other signals, what it learns, and the reasons it gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tagwise.core.blend.reasons import Explanation
from tagwise.core.model.tables import Table


class Column(NamedTuple):
    """One number for each candidate. It is never negative."""

    name: str
    """The field by which the signal's kernels write it, and by which a fitted blend finds it."""
    scale: float = 0.0
    """The blend sees log(1 + scale × value). At 0 it sees nothing, and the column is a note for signals and reasons."""
    weight: float = 0.0
    """The built-in weight of the plain value, which picks the shortlist."""
    reason: Explanation | None = None
    """What the user is told when this column decides. A column with a reason is evidence: a tag's score never
    falls as it grows. The others are context, and may act either way."""
    rising: bool = False
    """Whether it is evidence though it gives no reason."""


@dataclass(frozen=True)
class Signal:
    columns: Sequence[Column]
    gather: Callable[..., None] | None = None
    """`gather(context, board, *needs)` proposes candidates. The board's records have this signal's columns."""
    describe: Callable[..., None] | None = None
    """`describe(context, keys, records, *needs)` runs for the shortlist only, with a record for each of its keys."""
    needs: Sequence[str] = ()
    """Columns of earlier signals. Each arrives as an array that is indexed like the records."""
    learns: Table[Any] | None = None
    """What training learns for this signal, which then finds it at `context.model[table]`."""

    def __post_init__(self) -> None:
        if (self.gather is None) == (self.describe is None):
            raise ValueError("A signal either gathers or describes.")
