"""One request for items, and all that signals read to answer it."""

from dataclasses import dataclass
from functools import cached_property

from tagwise.core.items.naming import own_addresses
from tagwise.core.items.newcomers import Newcomers
from tagwise.core.items.pulse import Pulse
from tagwise.core.items.scratch import Scratch
from tagwise.core.items.seen import Seen
from tagwise.core.items.titles import own_titles_of
from tagwise.core.library.history import History
from tagwise.core.library.library import Library, PostColumns
from tagwise.core.model.served import ServedModel, Standing
from tagwise.core.numeric.arrays import Array, Ints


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
        return self.scratch.board("slots", len(self.library.lexicon.skeleton), 0, ["unused"]).slot

    @cached_property
    def _own_item_names(self) -> list[str]:
        library, items = self.library, self.history.items
        names = own_titles_of(library, items, self.history.posts)
        if not all(names):
            names = [
                title or address
                for title, address in zip(names, own_addresses(library, items, self.history.posts), strict=True)
            ]
        hidden = library.catalogue.hidden[items].tolist()
        return ["", *("" if is_hidden else name for name, is_hidden in zip(names, hidden, strict=True))]

    def naming_own_items(self, text: str, ranks: Array) -> list[str | None]:
        """The text, filled in with each of these ranks of `history.items`, from 1. None for 0 or a hidden item."""
        names, wanted = self._own_item_names, ranks.tolist()
        texts = {rank: text.format(name) if (name := names[int(rank)]) else None for rank in set(wanted)}
        return [texts[rank] for rank in wanted]
