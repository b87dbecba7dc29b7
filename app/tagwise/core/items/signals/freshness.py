"""The newest items, the latest saved and the hottest, each worth as much as such items are on this site."""

from tagwise.core.blend.board import Board, entry, lookup
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.pace import PACE, RANKS, Pace
from tagwise.core.items.pulse import Pulse
from tagwise.core.numeric.compiling import kernel


@kernel
def _propose(board: Board, pulse: Pulse, pace: Pace) -> None:
    for item in pulse.leading:
        record, standing = entry(board, item), lookup(pulse.items, item)
        record.newness = pace.by_age[int(standing.age) - 1] if 0 < standing.age < RANKS else 0
        record.liveliness = pace.by_idleness[int(standing.idle) - 1] if 0 < standing.idle < RANKS else 0
        record.trending = standing.heat


def _gather(context: ItemContext, board: Board) -> None:
    _propose(board, context.pulse, context.model[PACE])


NEW = Explanation("new", "New on this site")
ACTIVE = Explanation("active", "Others are saving it now")
SIGNAL = Signal(
    [Column("newness", 300, 30, NEW), Column("liveliness", 300, 10, ACTIVE), Column("trending", 0, 0.01, ACTIVE)],
    gather=_gather,
    learns=PACE,
)
