"""Which items a request may be offered."""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, candidates
from tagwise.core.items.queries import ItemFilter
from tagwise.core.library.floods import overruled_items
from tagwise.core.library.library import Library
from tagwise.core.library.pool import Ragged, bounds_of, holds
from tagwise.core.library.tally import count_in, rows_with
from tagwise.core.numeric.arrays import NO_IDS, Flags, Ints
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best_by_code


class ItemLimits(NamedTuple):
    """Which items a request may be offered, beyond those that its user may see."""

    barred: Ints = NO_IDS
    with_tags: Ints = NO_IDS
    without_tags: Ints = NO_IDS
    only: Ints | None = None
    since: float | None = None

    @property
    def filtered(self) -> bool:
        return bool(len(self.with_tags) or len(self.without_tags)) or self.only is not None or self.since is not None


@kernel
def _offerable(
    slot: Ints, keys: Ints, savers: Ints, listed: Flags, hidden: Flags, own: Ints, item_of: Ints, barred: Ints
) -> Flags:
    """The privacy check for items: one is offered only if it has a live public post or a catalogue entry."""
    allowed = np.zeros(keys[0], np.bool_)
    for row in range(FIRST_ROW, keys[0]):
        allowed[row] = (savers[keys[row]] > 0 or listed[keys[row]]) and not hidden[keys[row]]
    for post in own:
        allowed[slot[item_of[post]]] = False
    for item in barred:
        allowed[slot[item]] = False
    return allowed[FIRST_ROW:]


@inlined
def _holds(rows: Ragged, row: int, tag: int) -> bool:
    start, end = bounds_of(rows.spans, row)
    return holds(rows.data, start, end, tag)


@kernel
def _strike_out(
    fits: Flags, items: Ints, own_posts: Ints, tags: Ints, wanted: bool, tallies: Ragged, of: tuple[Ragged, Ragged]
) -> None:
    """`of` has the tags of entries, and those of posts."""
    for tag in tags:
        for at, item in enumerate(items):
            if fits[at]:
                given = _holds(of[0], item, tag) or _holds(of[1], own_posts[at] if len(own_posts) else -1, tag)
                fits[at] = (given or count_in(tallies, item, tag) > 0) == wanted


def fitting(items: Ints, library: Library, limits: ItemLimits, own_posts: Ints = NO_IDS) -> Flags:
    """Whether each item's public tags, with those of the asker's own post on it, pass the filters.

    An item of the asker's own is as old as their post on it.
    """
    fits = np.ones(len(items), np.bool_) if limits.only is None else np.isin(items, limits.only)
    if limits.since is not None:
        fits &= (library.posts.time[own_posts] if len(own_posts) else library.stream.born[items]) >= limits.since
    rows = library.catalogue.tags.rows, library.posts.tags.rows
    _strike_out(fits, items, own_posts, limits.with_tags, True, library.item_tags.rows, rows)
    for tag in limits.without_tags.reshape(-1, 1):
        overruled = overruled_items(library, tag.item()) if not len(own_posts) else NO_IDS
        spared = fits & np.isin(items, overruled) if len(overruled) else False
        _strike_out(fits, items, own_posts, tag, False, library.item_tags.rows, rows)
        fits |= spared
    return fits


def shared_tags(library: Library, tags: Ints) -> Flags:
    """Whether everyone may know of each tag, from the vocabulary or from a catalogue entry."""
    shared, entries = library.vocabulary.visible[tags], library.catalogue.tags
    if not shared.all():
        shared |= np.isin(tags, entries.take(np.flatnonzero(entries.lengths()))[1])
    return shared


def allowed_rows(board: Board, library: Library, user: int, limits: ItemLimits) -> Flags:
    catalogue, own = library.catalogue, library.user_posts[user]
    allowed = _offerable(
        board.slot,
        board.keys,
        library.savers,
        catalogue.listed,
        catalogue.hidden,
        own,
        library.posts.item,
        limits.barred,
    )
    if limits.filtered:
        allowed &= fitting(candidates(board), library, limits)
    return allowed


def most_saved(library: Library, user: int, limits: ItemLimits, n: int) -> Ints:
    """A search of all items, for when the signals propose too few that the request allows."""
    open_to_all = library.public_items() & ~library.catalogue.hidden
    open_to_all[library.posts.item[library.user_posts[user]]] = open_to_all[limits.barred] = False
    if limits.only is not None:
        items = limits.only[open_to_all[limits.only]]
    elif len(limits.with_tags):
        entries = np.flatnonzero(library.catalogue.tags.lengths()).astype(np.int32)
        items = np.union1d(rows_with(library.item_tags, limits.with_tags.item(0)), entries)
        items = items[open_to_all[items]]
    else:
        items = np.flatnonzero(open_to_all).astype(np.int32)
    if limits.filtered:
        items = items[fitting(items, library, limits)]
    return items[best_by_code(library.savers[items].astype(np.float32), items, library.items.codes, n)]


def _seen_by(library: Library, user: int, items: Ints) -> Ints:
    """What only other people's private posts hold counts as unknown, or it would weigh in the others' scores."""
    return items[library.are_public(items) | np.isin(items, library.posts.item[library.user_posts[user]])]


def limits_for(library: Library, user: int, only: ItemFilter | None, also_barred: Ints) -> ItemLimits | None:
    """None where the request requires a tag that does not exist."""
    barred = np.concatenate((library.dismissed[user], also_barred))
    if only is None:
        return ItemLimits(barred)
    lexicon = library.lexicon
    if any(lexicon.find(tag) < 0 for tag in only.require_tags):
        return None
    barred = np.concatenate((barred, library.items.known(only.exclude_items)))
    permitted = None if only.include_items is None else _seen_by(library, user, library.items.known(only.include_items))
    return ItemLimits(barred, lexicon.known(only.require_tags), lexicon.known(only.exclude_tags), permitted, only.since)
