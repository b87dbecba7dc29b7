"""What is known of the person who asks for items, whether a user or a visitor."""

from typing import TYPE_CHECKING, NamedTuple

from tagwise.core.blend.board import Board
from tagwise.core.library.history import History
from tagwise.core.library.library import Library, PostColumns
from tagwise.core.numeric.arrays import Ints

if TYPE_CHECKING:
    from tagwise.core.model.served import ServedModel, Standing

LATEST_POSTS = 128
SOURCES = 4
TOGETHER, IN_SEQUENCE, BY_TAGS, BY_PEER = range(SOURCES)
"""The columns of a scene's `sources`."""
_CLOCK_SLACK = 2 * 86400


class ItemScene(NamedTuple):
    """A taste with all that signals read to answer it."""

    taste: History
    library: Library
    model: "ServedModel"
    standing: "Standing"
    posts: PostColumns
    tag_board: Board
    """The tags of the taste."""
    user_board: Board
    sources: Ints
    """For each linking signal, the own item that led most strongly to each row of the board or the shortlist."""
    spare_slots: Ints
    """Zeros, one for each tag."""
