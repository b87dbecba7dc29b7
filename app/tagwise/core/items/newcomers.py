"""Items that have yet to find their savers, described by what is known of them now.

They are the newest that the model has no profile for, and those of the very newest that few people have saved.
"""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import Board, entry, lookup, open_row, row_of_key
from tagwise.core.items.pulse import MOST_AN_ACCOUNT, founder_of
from tagwise.core.library.library import Library
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.tally import COUNT, count_of
from tagwise.core.model.served import ServedModel
from tagwise.core.numeric.arrays import Flags, Floats, Ints, Longs, Sparse, span_of, value_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.numeric.selection import best

MOST = 1024
PROPOSED, LEAST_FIT = 16, 0.1
"""How many each signal proposes to a user, and how well they must fit."""
_VERY_NEWEST, _FEW_SAVERS, _MOST_TAGS = 128, 2, 50


class Newcomers(NamedTuple):
    items: Ints
    """The newest first."""
    founders: Ints
    profiles: Sparse
    """For each, a unit vector of its tags."""
    unlearned: Ints
    """The positions of those that the model does not know."""
    rows: Board
    """By item, 1 + the position of an unlearned one."""


@kernel
def _choose(
    items: Ints, learned: Ints, savers: Ints, first_posts: Longs, listed: Flags, author: Ints, counts: Ints, rows: Board
) -> tuple[Ints, Ints, Ints]:
    chosen, founders, unlearned = np.empty(MOST, np.int32), np.empty(MOST, np.int32), np.empty(MOST, np.int32)
    size = unknown = 0
    for age, item in enumerate(items[::-1]):
        start, end = span_of(learned, item)
        if size < MOST and (start == end or (age < _VERY_NEWEST and savers[item] <= _FEW_SAVERS)):
            founder = founder_of(item, first_posts, listed, author)
            if founder < 0 or counts[founder] < MOST_AN_ACCOUNT:
                counts[founder] += founder >= 0
                if start == end:
                    unlearned[unknown], entry(rows, item).row, unknown = size, size + 1, unknown + 1
                chosen[size], founders[size], size = item, founder, size + 1
    for founder in founders[:size]:
        counts[founder] = 0
    return chosen[:size], founders[:size], unlearned[:unknown]


@kernel
def _profiles(items: Ints, item_tags: Ragged, entry_tags: Ragged, rarity: Floats) -> Sparse:
    """As the model's: the root of a tag's count times its rarity. An entry's tags count where the posts lack them."""
    room = size = 0
    for item in items:
        for spans in item_tags.spans, entry_tags.spans:
            start, end = bounds_of(spans, item)
            room += end - start
    indptr, tags, weights = np.zeros(len(items) + 1, np.int32), np.empty(room, np.int32), np.empty(room, np.float32)
    for row, item in enumerate(items):
        start, end = bounds_of(item_tags.spans, item)
        counts = item_tags.data[start:end]
        for counted in counts:
            if counted & COUNT > 1 or len(counts) <= _MOST_TAGS:
                tags[size], weights[size], size = counted >> 32, np.sqrt(counted & COUNT), size + 1
        start, end = bounds_of(entry_tags.spans, item)
        for tag in entry_tags.data[start:end]:
            if count_of(counts, tag) == 0:
                tags[size], weights[size], size = tag, 1, size + 1
        squares = 0.0
        for at in range(indptr[row], size):
            weights[at] *= value_of(rarity, tags[at], 1)
            squares += weights[at] ** 2
        for at in range(indptr[row], size):
            weights[at] /= np.sqrt(squares + 1e-20)
        indptr[row + 1] = size
    return Sparse(indptr, tags[:size], weights[:size])


def find_newcomers(rows: Board, items: Ints, library: Library, model: ServedModel, counts: Ints) -> Newcomers:
    """From an empty board and the stream's items up to now. `counts` has a zero for each user, and is left so."""
    catalogue, first_posts = library.catalogue, library.stream.order
    chosen, founders, unlearned = _choose(
        items, model.profiles.indptr, library.savers, first_posts, catalogue.listed, library.posts.user, counts, rows
    )
    profiles = _profiles(chosen, library.item_tags.rows, catalogue.tags.rows, model.tags.rarity)
    return Newcomers(chosen, founders, profiles, unlearned, rows)


@kernel
def propose(board: Board, column: Floats, newcomers: Newcomers, positions: Ints, fits: Floats, user: int) -> None:
    """Enter those of some newcomers that fit best, the newer of equals, but not the user's own."""
    for at, position in enumerate(positions):
        if fits[at] < LEAST_FIT or (user >= 0 and newcomers.founders[position] == user):
            fits[at] = -1
    for at in best(fits, positions, PROPOSED):
        column[open_row(board, newcomers.items[positions[at]])] = fits[at]


@kernel
def unlearned_rows(rows: Board, items: Ints) -> Ints:
    """Each item's row of the newcomers' profiles if the model has none for it, else -1."""
    found = np.empty(len(items), np.int32)
    for at, item in enumerate(items):
        found[at] = lookup(rows, item).row - 1
    return found


@kernel
def tagged_like(newcomers: Newcomers, tags: Board) -> Ints:
    """The newcomers that have any of some tags."""
    indptr, keys, _ = newcomers.profiles
    found, size = np.empty_like(newcomers.items), 0
    for row, item in enumerate(newcomers.items):
        shared = False
        for at in range(indptr[row], indptr[row + 1]):
            shared |= row_of_key(tags, keys[at]) > 0
        found[size] = item
        size += shared
    return found[:size]
