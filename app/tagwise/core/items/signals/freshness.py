"""The newest items, the latest saved and the hottest, each worth as much as such items are on this site."""

from functools import partial

from tagwise.core.blend.board import Board, entry, lookup
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.pace import PACE, RANKS, Pace
from tagwise.core.items.pulse import Pulse
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import fixed_kernel


@fixed_kernel
def _propose(board: Board, pulse: Pulse, pace: Pace) -> None:
    for item in pulse.leading:
        record, standing = entry(board, item), lookup(pulse.items, item)
        record.newness = pace.by_age[int(standing.age) - 1] if 0 < standing.age < RANKS else 0
        record.liveliness = pace.by_idleness[int(standing.idle) - 1] if 0 < standing.idle < RANKS else 0
        record.trending = standing.heat


def _gather(context: ItemContext, board: Board) -> None:
    _propose(board, context.pulse, context.model[PACE])


def _only_the_first(column: str, context: ItemContext, items: Ints, _: Array) -> list[Explanation | None]:
    """A place in the stream helps a little further down too, where it would be untrue to call it new or recent."""
    board = context.pulse.items
    return [None if 0 < place <= _RECENT else _IN_GENERAL for place in board.rows[column][board.slot[items]].tolist()]


_RECENT = 50
_IN_GENERAL = Explanation("popular", "Fits what people save on this site")
NEW = Explanation("new", "Among the newest on this site", partial(_only_the_first, "age"))
ACTIVE = Explanation("active", "Among the latest that others saved", partial(_only_the_first, "idle"))
SIGNAL = Signal(
    [Column("newness", 300, 45, NEW), Column("liveliness", 300, 20, ACTIVE), Column("trending", 0, 0.01, ACTIVE)],
    gather=_gather,
    learns=PACE,
)
