"""From a taste to a scored shortlist of items: the one path of serving, training and evaluation."""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, candidates, clear, enter, promise_of, shortlist
from tagwise.core.items.recency import own_items, propose, score_items
from tagwise.core.items.signals import LAYOUT
from tagwise.core.items.taste import ItemScene
from tagwise.core.library.library import Library
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.tally import count_of, rows_with
from tagwise.core.numeric.arrays import Flags, Floats, Ints, Longs, position_of
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best

SHORTLIST = 160
BOARD_ROWS = 10_000
_NO_IDS: Ints = np.zeros(0, np.int32)


class ItemLimits(NamedTuple):
    """Which items a request may be offered, beyond those that its user may see."""

    barred: Ints = _NO_IDS
    with_tags: Ints = _NO_IDS
    without_tags: Ints = _NO_IDS


@kernel
def _offerable(
    board: Board, savers: Ints, listed: Flags, hidden: Flags, own: Ints, item_of: Ints, barred: Ints
) -> Flags:
    """The privacy check for items: one is offered only if it has a live public post or a catalogue entry."""
    slot, keys, _ = board
    allowed = np.zeros(keys[0], np.bool_)
    for row in range(FIRST_ROW, keys[0]):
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


def fitting(items: Ints, library: Library, limits: ItemLimits, own_posts: Ints = _NO_IDS) -> Flags:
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


def _most_saved(library: Library, user: int, limits: ItemLimits, n: int) -> Ints:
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


def gather(scene: ItemScene, board: Board, limits: ItemLimits, n: int) -> tuple[Ints, Floats]:
    """The evidence for whole shortlists, the most promising first, until there are n items or no more."""
    clear(board)
    for signal, column in LAYOUT.gathering:
        signal(scene, board, column)
    library, user, wanted = scene.library, scene.taste.user, -(-n // SHORTLIST) * SHORTLIST
    allowed = allowed_rows(board, library, user, limits)
    promise = promise_of(board, LAYOUT.weights, allowed)
    if np.count_nonzero(allowed) < wanted:
        # Latecomers keep their order of popularity behind all others, so that pages agree however many are asked for.
        enter(board, _most_saved(library, user, limits, wanted))
        late = 1e-12 / np.arange(1, board.keys[0] - len(promise) + 1, dtype=np.float32)
        promise = np.concatenate((promise + np.float32(2e-12), late))
    items, evidence = shortlist(board, promise, wanted, LAYOUT.width)
    for describe, column in LAYOUT.describing:
        describe(scene, items, evidence, column)
    return items, evidence


def by_recency(scene: ItemScene, board: Board, limits: ItemLimits, n: int, alpha: float) -> tuple[Ints, Floats, Ints]:
    """The second paper's method alone: items, their Eq. 11, and the own item behind each. Popular items fill up."""
    taste, community, library = scene.taste, scene.model.community(scene.standing), scene.library
    clear(board)
    own = own_items(scene.posts, taste.posts, taste.first, taste.last, community, scene.spare_slots)
    propose(board, community, own.tags)
    items = candidates(board)[allowed_rows(board, library, taste.user, limits)]
    scores, sources, _ = score_items(items, own, community, alpha, scene.spare_slots)
    top = best(scores, items, n)
    items, scores, sources = items[top], scores[top], sources[top]
    if len(items) < n:
        rest = _most_saved(library, taste.user, limits._replace(barred=np.append(limits.barred, items)), n - len(items))
        items = np.append(items, rest)
        scores, sources = np.pad(scores, (0, len(rest))), np.pad(sources, (0, len(rest)), constant_values=-1)
    return items, scores, sources


def top_items(items: Ints, scores: Floats, n: int) -> Ints:
    """The positions of the best n, one shortlist after another, so that a later page never reorders an earlier one.

    Scores in a later shortlist are lowered, in place, to stay under those before them.
    """
    top = best(scores[:SHORTLIST], items, n)
    for start in range(SHORTLIST, min(n, len(items)), SHORTLIST):
        part = slice(start, start + SHORTLIST)
        top = np.append(top, start + best(scores[part], items[part], n - start))
        scores[part] *= min(1, scores[:start].min() / max(scores[part].max(), 1e-30))
    return top
