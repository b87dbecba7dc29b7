"""The sparse products of rule mining. They prune row by row, where scipy would first store every chance pairing."""

from typing import NamedTuple

import numpy as np

from tagwise.core.numeric.arrays import Ints, Longs
from tagwise.core.numeric.compiling import bulk_kernel

ROUNDING = 1e-9
"""Keeps a count that meets a threshold exactly, such as 7 of 100 at 0.07, from failing it in floating point."""

_SHORT = 32


class Ones(NamedTuple):
    """A matrix of ones in CSR layout."""

    indptr: Longs
    keys: Ints


class Order(NamedTuple):
    """How ties between tags or columns are broken: by their codes, never by their ids."""

    key: Ints
    """The keys, from the first to win to the last."""
    place: Ints
    """Where each key stands among those."""

    @classmethod
    def of(cls, codes: Longs) -> "Order":
        key = np.argsort(codes, kind="stable").astype(np.int32)
        place = np.empty_like(key)
        place[key] = np.arange(len(key))
        return cls(key, place)


@bulk_kernel
def scoped_columns(
    tags: Ones, posts: Longs, starts: Longs, needed: Longs, order: Order, longest: int
) -> tuple[Longs, Ints, Ints, Ints]:
    """Give each tag that is frequent in a scope a column, rising by (scope, tag), and rewrite the posts in them.

    Returns the rows of `posts`, cut to `longest`, and each column's scope and tag.
    """
    indptr, width = np.zeros(len(posts) + 1, np.int64), len(order.place)
    keys = np.empty(len(tags.keys), np.int32)
    scope_of, tag_of = np.empty(len(keys) // 2, np.int32), np.empty(len(keys) // 2, np.int32)
    counts, column, seen = np.zeros(width, np.int64), np.empty(width, np.int32), np.empty(width, np.int32)
    columns = end = 0
    for scope in range(len(needed)):
        distinct = _count(posts[starts[scope] : starts[scope + 1]], tags, counts, seen)
        first = columns
        for tag in seen[:distinct]:
            if counts[tag] >= needed[scope]:
                scope_of[columns], tag_of[columns] = scope, tag
                columns += 1
        tag_of[first:columns].sort()
        for new in range(first, columns):
            column[tag_of[new]] = new
        for row in range(starts[scope], starts[scope + 1]):
            start = end
            for at in range(tags.indptr[posts[row]], tags.indptr[posts[row] + 1]):
                if counts[tags.keys[at]] >= needed[scope]:
                    keys[end] = column[tags.keys[at]]
                    end += 1
            if end - start > longest:
                ranks = np.empty(end - start, np.int64)
                for at in range(start, end):
                    ranks[at - start] = _rank(counts[tag_of[keys[at]]], order.place[tag_of[keys[at]]])
                _sort(ranks)
                end = start + longest
                for at in range(start, end):
                    keys[at] = column[order.key[_unrank(ranks[at - start])[1]]]
            indptr[row + 1] = end
        for tag in seen[:distinct]:
            counts[tag] = 0
    return indptr, keys[:end], scope_of[:columns], tag_of[:columns]


@bulk_kernel
def strongest(
    holders: Ones, posts: Ones, antecedents: Ints, needed: Longs, order: Order, confidence: float, cap: int
) -> tuple[Longs, Ints, Ints]:
    """The `cap` largest entries in each row of holders @ posts that pass the thresholds and are not the antecedent.

    Returns the rows' lengths, then the columns and counts by (row, falling count, order).
    """
    room = 0
    for row in range(len(antecedents)):
        room += min(cap, _work(holders.keys[holders.indptr[row] : holders.indptr[row + 1]], posts, 2 * cap) // 2)
    lengths, columns, values = np.zeros(len(antecedents), np.int64), np.empty(room, np.int32), np.empty(room, np.int32)
    counts, seen = np.zeros(len(needed), np.int64), np.empty(len(needed), np.int32)
    ranks = np.empty(len(needed), np.int64)
    end = 0
    for row in range(len(antecedents)):
        held = holders.keys[holders.indptr[row] : holders.indptr[row + 1]]
        distinct = _count(held, posts, counts, seen)
        for at in range(antecedents.shape[1]):
            if antecedents[row, at] >= 0:
                counts[antecedents[row, at]] = 0
        least = max(needed[antecedents[row, 0]], int(np.ceil(confidence * len(held) - ROUNDING)))
        passed = 0
        for at in range(distinct):
            if counts[seen[at]] >= least:
                ranks[passed] = _rank(counts[seen[at]], order.place[seen[at]])
                passed += 1
            counts[seen[at]] = 0
        _sort(ranks[:passed])
        lengths[row] = min(cap, passed)
        for at in range(lengths[row]):
            values[end], place = _unrank(ranks[at])
            columns[end] = order.key[place]
            end += 1
    return lengths, columns[:end], values[:end]


@bulk_kernel
def needed_by_partners(holders: Ones, posts: Ones, needed: Longs, partners_a_post: int) -> Longs:
    """For each column, the fewest posts that a pair must hold for it to have so many partners a post at most."""
    raised, counts, seen = needed.copy(), np.zeros(len(needed), np.int64), np.empty(len(needed), np.int32)
    shared = np.empty(len(needed), np.int64)
    for column in range(len(needed)):
        held = holders.keys[holders.indptr[column] : holders.indptr[column + 1]]
        room = partners_a_post * len(held) + 1  # The column meets itself too.
        if _work(held, posts, 1 << 62) > room * needed[column]:
            distinct = _count(held, posts, counts, seen)
            for at in range(distinct):
                shared[at], counts[seen[at]] = -counts[seen[at]], 0
            if distinct > room:
                _sort(shared[:distinct])
                raised[column] = max(needed[column], 1 - shared[room])
    return raised


@bulk_kernel
def lengthen(holders: Ones, posts: Ones, last: Ints, least: Longs, needed: Longs) -> tuple[Longs, Ints, Ints, Ints]:
    """The holders of each frequent set made of an antecedent and one column past its `last`.

    A set must hold both its antecedent's `least` posts and the column's `needed`.
    Returns their CSR rows, and for each the antecedent's row and the added column.
    """
    room = _work(holders.keys, posts, 1 << 62)
    indptr, keys = np.empty(room // 2 + 1, np.int64), np.empty(room, np.int32)
    parent, added = np.empty(room // 2, np.int32), np.empty(room // 2, np.int32)
    counts, seen = np.zeros(len(needed), np.int64), np.empty(len(needed), np.int32)
    cursor = np.empty(len(needed), np.int64)
    rows = indptr[0] = 0
    for row in range(len(last)):
        held = holders.keys[holders.indptr[row] : holders.indptr[row + 1]]
        distinct = _count(held, posts, counts, seen)
        for column in seen[:distinct]:
            cursor[column] = -1
            if column > last[row] and counts[column] >= max(least[row], needed[column]):
                cursor[column], parent[rows], added[rows] = indptr[rows], row, column
                indptr[rows + 1] = indptr[rows] + counts[column]
                rows += 1
            counts[column] = 0
        for post in held:
            for at in range(posts.indptr[post], posts.indptr[post + 1]):
                column = posts.keys[at]
                if cursor[column] >= 0:
                    keys[cursor[column]] = post
                    cursor[column] += 1
    return indptr[: rows + 1], keys[: indptr[rows]], parent[:rows], added[:rows]


@bulk_kernel
def _count(rows: Ints | Longs, matrix: Ones, counts: Longs, seen: Ints) -> int:
    """Add these rows into `counts`, and list in `seen` the columns that they touch."""
    distinct = 0
    for row in rows:
        for at in range(matrix.indptr[row], matrix.indptr[row + 1]):
            column = matrix.keys[at]
            if not counts[column]:
                seen[distinct] = column
                distinct += 1
            counts[column] += 1
    return distinct


@bulk_kernel
def _work(rows: Ints, matrix: Ones, enough: int) -> int:
    """The entries in these rows, counted until there are enough."""
    total = 0
    for row in rows:
        total += matrix.indptr[row + 1] - matrix.indptr[row]
        if total >= enough:
            break
    return total


@bulk_kernel
def _rank(count: int, column: int) -> int:
    """One number that sorts by falling count, then by column."""
    return (-count << 32) + column


@bulk_kernel
def _unrank(rank: int) -> tuple[int, int]:
    return -(rank >> 32), rank & 0xFFFFFFFF


@bulk_kernel
def _sort(values: Longs) -> None:
    # Most rows have a handful of entries, and numba's own sort allocates on every call.
    if len(values) > _SHORT:
        values.sort()
        return
    for end in range(1, len(values)):
        value, at = values[end], end
        while at and values[at - 1] > value:
            values[at] = values[at - 1]
            at -= 1
        values[at] = value
