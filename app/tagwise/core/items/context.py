"""One request for items, and all that signals read to answer it."""

from dataclasses import dataclass

import numpy as np

from tagwise.core.items.naming import own_addresses
from tagwise.core.items.newcomers import Newcomers
from tagwise.core.items.pulse import Pulse
from tagwise.core.items.scratch import Scratch
from tagwise.core.items.seen import Seen
from tagwise.core.items.titles import own_titles_of
from tagwise.core.library.history import History
from tagwise.core.library.library import Library, PostColumns
from tagwise.core.model.served import ServedModel, Standing
from tagwise.core.numeric.arrays import Array, Flags, Ints
from tagwise.core.numeric.compiling import kernel


@dataclass
class ItemContext:
    history: History
    library: Library
    model: ServedModel
    standing: Standing
    posts: PostColumns
    scratch: Scratch
    seen: Seen
    pulse: Pulse
    newcomers: Newcomers

    @property
    def tag_slots(self) -> Ints:
        """Zeros, one for each tag, which a kernel may use if it leaves them as it found them."""
        return self.scratch.zeros("slots", len(self.library.lexicon.skeleton))

    def naming_own_items(self, text: str, ranks: Array) -> list[str | None]:
        """The text, filled in with each of these ranks of `history.items`, from 1. None for 0 or a hidden item."""
        library, history = self.library, self.history
        places, items = _distinct_items(ranks.astype(np.int32), history.items, library.catalogue.hidden)
        names = own_titles_of(library, items, history.posts)
        if not all(names):
            addresses = own_addresses(library, items, history.posts)
            names = [title or address for title, address in zip(names, addresses, strict=True)]
        texts = [*map(text.format, names), None]
        return [texts[place] for place in places.tolist()]


@kernel
def _distinct_items(ranks: Ints, own: Ints, hidden: Flags) -> tuple[Ints, Ints]:
    """Each rank's place among the distinct items that may be named, or -1, and those items."""
    places, place_of = np.empty(len(ranks), np.int32), np.full(len(own) + 1, -1, np.int32)
    items, size = np.empty(len(ranks), np.int32), 0
    for at in range(len(ranks)):
        rank = ranks[at]
        if rank and place_of[rank] < 0 and not hidden[own[rank - 1]]:
            place_of[rank], items[size], size = size, own[rank - 1], size + 1
        places[at] = place_of[rank]
    return places, items[:size]
