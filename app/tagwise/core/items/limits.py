"""Which items a request may be offered."""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, candidates, used_rows
from tagwise.core.items.queries import ItemFilter
from tagwise.core.library.library import Library
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.tally import count_of, rows_with
from tagwise.core.numeric.arrays import NO_IDS, Flags, Ints, Longs, position_of
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best


class ItemLimits(NamedTuple):
    """Which items a request may be offered, beyond those that its user may see."""

    barred: Ints = NO_IDS
    with_tags: Ints = NO_IDS
    without_tags: Ints = NO_IDS


@kernel
def _offerable(
    board: Board, savers: Ints, listed: Flags, hidden: Flags, own: Ints, item_of: Ints, barred: Ints
) -> Flags:
    """The privacy check for items: one is offered only if it has a live public post or a catalogue entry."""
    slot, keys, _ = board
    allowed = np.zeros(keys[0], np.bool_)
    for row in used_rows(board):
        allowed[row] = (savers[keys[row]] > 0 or listed[keys[row]]) and not hidden[keys[row]]
    for post in own:
        allowed[slot[item_of[post]]] = False
    for item in barred:
        allowed[slot[item]] = False
    return allowed[FIRST_ROW:]


@inlined
def _holds(tallies: Longs, start: int, end: int, tags: Ints, first: int, last: int, tag: int) -> bool:
    return count_of(tallies[start:end], tag) > 0 or position_of(tags[first:last], tag) >= 0


@kernel
def _tagged_as(items: Ints, item_tags: Ragged, own_posts: Ints, post_tags: Ragged, limits: ItemLimits) -> Flags:
    (spans, tallies), (own_spans, tags) = item_tags, post_tags
    fits = np.ones(len(items), np.bool_)
    for wanted, asked in (True, limits.with_tags), (False, limits.without_tags):
        for tag in asked:
            for at, item in enumerate(items):
                if fits[at]:
                    start, end = bounds_of(spans, item)
                    first, last = bounds_of(own_spans, own_posts[at]) if len(own_posts) else (0, 0)
                    fits[at] = _holds(tallies, start, end, tags, first, last, tag) == wanted
    return fits


def fitting(items: Ints, library: Library, limits: ItemLimits, own_posts: Ints = NO_IDS) -> Flags:
    """Whether each item's public tags, with those of the asker's own post on it, pass the tag filters."""
    return _tagged_as(items, library.item_tags.rows, own_posts, library.posts.tags.rows, limits)


def allowed_rows(board: Board, library: Library, user: int, limits: ItemLimits) -> Flags:
    catalogue, own = library.catalogue, library.user_posts[user]
    allowed = _offerable(
        board, library.savers, catalogue.listed, catalogue.hidden, own, library.posts.item, limits.barred
    )
    if len(limits.with_tags) or len(limits.without_tags):
        allowed &= fitting(candidates(board), library, limits)
    return allowed


def most_saved(library: Library, user: int, limits: ItemLimits, n: int) -> Ints:
    """A search of all items, for when the signals propose too few that the request allows."""
    open_to_all = library.public_items() & ~library.catalogue.hidden
    open_to_all[library.posts.item[library.user_posts[user]]] = open_to_all[limits.barred] = False
    if len(limits.with_tags):
        items = rows_with(library.item_tags, limits.with_tags.item(0))
        items = items[open_to_all[items]]
    else:
        items = np.flatnonzero(open_to_all).astype(np.int32)
    if len(limits.with_tags) or len(limits.without_tags):
        items = items[fitting(items, library, limits)]
    return items[best(library.savers[items].astype(np.float32), items, n)]


def limits_for(library: Library, user: int, only: ItemFilter | None, also_barred: Ints) -> ItemLimits | None:
    """None where the request requires a tag that does not exist."""
    barred = np.concatenate((library.dismissed[user], also_barred))
    if only is None:
        return ItemLimits(barred)
    lexicon = library.lexicon
    if any(lexicon.find(tag) < 0 for tag in only.require_tags):
        return None
    barred = np.concatenate((barred, library.items.known(only.exclude_items)))
    return ItemLimits(barred, lexicon.known(only.require_tags), lexicon.known(only.exclude_tags))
