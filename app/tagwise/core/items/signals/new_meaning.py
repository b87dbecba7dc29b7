"""Items that the model does not know, whose meaning is near that of the user's latest items."""

import numpy as np

from tagwise.core.blend.board import Board
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.newcomers import propose
from tagwise.core.library.meanings import item_rows, rows_in
from tagwise.core.library.vectors import POST
from tagwise.core.numeric.arrays import Array, Floats, Ints
from tagwise.core.numeric.compiling import kernel
from tagwise.core.text.embeddings import cosines, quantised

_OWN_ITEMS, _FADE = 32, 0.93
_UNRELATED = 0.1
"""What the cosine with a mean of many texts often is by chance."""


@kernel
def _faded_sum(values: Array, items: Ints, public_rows: Ints, own_items: Ints, own_rows: Ints) -> Floats:
    """Of the vector of the user's own post on each item, else of the item's public one."""
    total, fresh, posts = np.zeros(values.shape[1], np.float32), np.float32(1), 0
    for at, item in enumerate(items):
        own = posts < len(own_items) and own_items[posts] == item
        row = own_rows[posts] if own and own_rows[posts] >= 0 else public_rows[at]
        for entry in range(len(total) if row >= 0 else 0):
            total[entry] += fresh * values[row, entry]
        fresh, posts = fresh * np.float32(_FADE), posts + own
    return total


def _gather(context: ItemContext, board: Board) -> None:
    library, history, newcomers = context.library, context.history, context.newcomers
    vectors, items, posts = library.vectors, history.items[:_OWN_ITEMS], history.posts[:_OWN_ITEMS]
    if vectors.width and len(newcomers.unlearned) and len(items):
        own = context.posts.item[posts], rows_in(vectors.rows[POST], posts)
        taste = quantised(_faded_sum(vectors.embeddings.values, items, item_rows(library, items), *own))
        fits = cosines(vectors.embeddings, item_rows(library, newcomers.items[newcomers.unlearned]), taste)
        propose(board, board.rows["new_meaning"], newcomers, newcomers.unlearned, fits - _UNRELATED, history.user)


LIKE_IN_MEANING = Explanation("meaning", "Close in meaning to your recent items")
SIGNAL = Signal([Column("new_meaning", 5, 0.6, LIKE_IN_MEANING)], gather=_gather)
