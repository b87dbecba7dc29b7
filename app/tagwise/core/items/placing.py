"""The last word on an order: what the user has seen sinks, no stranger fills a page, and newcomers get a chance."""

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, row_of_key
from tagwise.core.items.seen import Seen
from tagwise.core.numeric.arrays import Array, Floats, Ints, Longs, position_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.numeric.selection import best_by_code

PAGE = 20
SHARE = 2
"""How many items of a page may rest on the word of one account that has no item in common with the user."""
TRUST = 300
"""How many more for each unit of that account's overlap with the user."""
SINKING = 160
"""How many places an item loses when it has just been shown."""
TRIED_EVERY, GOOD_FIT = 7, 0.25
_TRIED, _SHORTLISTED = 8, 12


@kernel
def _fits(tags: Floats, words: Floats, meaning: Floats, size: int) -> Floats:
    """How well each item fits the user as a newcomer, or -1 where it is not well enough."""
    fits = np.empty(size, np.float32)
    for at in range(size):
        fit = max(tags[at], words[at], meaning[at])
        fits[at] = fit if fit > GOOD_FIT else -1
    return fits


@kernel
def steer(board: Board, promise: Floats, seen: Seen, codes: Longs) -> None:
    """Have the shortlist take in the newcomers that fit best, and make way where the user has seen it all."""
    rows = board.rows[FIRST_ROW:]
    fits = _fits(rows["new_tags"], rows["new_words"], rows["new_meaning"], len(promise))
    for at in range(len(promise)):
        fits[at] = fits[at] if promise[at] >= 0 else -1
    for at, item in enumerate(seen.shown):
        row = row_of_key(board, item)
        if row >= FIRST_ROW:
            promise[row - FIRST_ROW] /= 1 + 8 * seen.weariness[at]
            fits[row - FIRST_ROW] = -1
    for at in best_by_code(fits, board.keys[FIRST_ROW:], codes, _TRIED):
        promise[at] += 1000


@kernel
def thin_floods(board: Board, promise: Floats, voucher: Ints, counts: Ints, codes: Longs) -> None:
    """Keep a stranger's many items from taking the shortlist. `counts` has a zero for each user, and is left so."""
    keys, strangers = board.keys[FIRST_ROW:], np.full(len(promise), -1, np.int32)
    for at in range(len(promise)):
        if promise[at] > 0 and voucher[keys[at]] >= 0 and TRUST * board.rows[FIRST_ROW + at].peers_best < 1:
            strangers[at] = voucher[keys[at]]
            counts[strangers[at]] += 1
    for stranger in strangers:
        if stranger >= 0:
            if counts[stranger] > _SHORTLISTED:
                theirs = np.full(len(promise), -1, np.float32)
                for at in range(len(promise)):
                    if strangers[at] == stranger:
                        theirs[at], promise[at] = promise[at], promise[at] * 1e-6
                for at in best_by_code(theirs, keys, codes, _SHORTLISTED):
                    promise[at] = theirs[at]
            counts[stranger] = 0


@kernel
def weariness_of(items: Ints, seen: Seen) -> Floats:
    weariness = np.zeros(len(items), np.float32)
    for at, item in enumerate(items):
        place = position_of(seen.shown, item)
        weariness[at] = seen.weariness[place] if place >= 0 else 0
    return weariness


@kernel
def placed_by_evidence(order: Ints, items: Ints, records: Array, voucher: Ints, seen: Seen) -> Ints:
    vouchers, overlap = np.empty_like(items), np.empty(len(items), np.float32)
    for at, item in enumerate(items):
        vouchers[at], overlap[at] = voucher[item], records[at].peers_best
    fit = _fits(records["new_tags"], records["new_words"], records["new_meaning"], len(items))
    return placed(order, vouchers, overlap, weariness_of(items, seen), fit)


def placed_by_views(order: Ints, items: Ints, seen: Seen) -> Ints:
    nothing = np.zeros(len(items), np.float32)
    return placed(order, np.full_like(items, -1), nothing, weariness_of(items, seen), nothing)


@kernel
def placed(order: Ints, vouchers: Ints, overlap: Floats, weariness: Floats, fit: Floats) -> Ints:
    """Rearrange an order of positions. By position: the item's only voucher or -1, their overlap with the user, how
    tired the user is of it, and how well it fits as a newcomer.

    An item waits until its earliest place. When all that are left are waiting, the one that is due first goes.
    """
    earliest = np.zeros(len(order), np.float32)
    for rank, at in enumerate(order):
        if weariness[at] > 0:
            earliest[rank] = rank + SINKING * weariness[at]
        elif vouchers[at] >= 0:
            ahead = 0
            for other in order[:rank]:
                ahead += vouchers[other] == vouchers[at] and weariness[other] == 0
            earliest[rank] = PAGE * (ahead // int(SHARE + TRUST * overlap[at]))
    result, waiting = np.empty_like(order), 0
    for place in range(len(order)):
        while earliest[waiting] == np.inf:
            waiting += 1
        chosen = -1
        if place >= PAGE and (place - PAGE) % TRIED_EVERY == 0:
            top = 0.0
            for rank in range(waiting, len(order)):
                if fit[order[rank]] > top and earliest[rank] <= place:
                    chosen, top = rank, fit[order[rank]]
        if chosen < 0:
            chosen = waiting
            for rank in range(waiting, len(order)):
                chosen = rank if earliest[rank] < earliest[chosen] else chosen
                if earliest[chosen] <= place:
                    break
        result[place], earliest[chosen] = order[chosen], np.inf
    return result
