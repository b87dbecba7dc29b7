"""One granularity's rules, indexed by scope and antecedent so that chosen tags can fire them."""

from typing import NamedTuple

import numpy as np

from tagwise.core.model.stored import Rules
from tagwise.core.numeric.arrays import Array, Flags, Floats, Ints, Longs, offsets, place_in, span_of, spliced
from tagwise.core.numeric.compiling import bulk_kernel, fixed_kernel, inlined, kernel

MAX_CUES = 8
"""Every chosen tag fires its own rules, and this many of them also fire those of their pairs and triples."""


class Rulebook(NamedTuple):
    scopes: Longs
    """Where each scope's antecedents start."""
    antecedents: Ints
    starts: Ints
    """Where each antecedent's rules start."""
    consequent: Ints
    posts: Ints
    confidence: Floats

    @classmethod
    def of(cls, rules: Rules) -> "Rulebook":
        fresh = np.ones(len(rules.owner), np.bool_)
        fresh[1:] = rules.owner[1:] != rules.owner[:-1]
        for column in rules.antecedent.T:
            fresh[1:] |= column[1:] != column[:-1]
        starts = np.flatnonzero(fresh)
        return cls(
            offsets(np.bincount(rules.owner[starts])),
            np.ascontiguousarray(rules.antecedent[starts], np.int32),
            np.append(starts, len(fresh)).astype(np.int32),
            np.ascontiguousarray(rules.consequent, np.int32),
            np.ascontiguousarray(rules.posts, np.int32),
            np.ascontiguousarray(rules.confidence, np.float32),
        )

    def rules(self, positions: Longs) -> Rules:
        antecedent = self.starts.searchsorted(positions, "right") - 1
        owner = (self.scopes.searchsorted(antecedent, "right") - 1).astype(np.int32)
        columns = self.consequent[positions], self.posts[positions], self.confidence[positions]
        return Rules(owner, self.antecedents[antecedent], *columns)

    def replacing(self, positions: Longs, rules: Rules) -> "Rulebook":
        """A copy without the rules at some rising positions, and with others, which are in order and of its scopes.

        An antecedent that loses all its rules stays, with none.
        """
        added = Rulebook.of(rules)
        added_owners, added_sizes = rules.owner[added.starts[:-1]], np.diff(added.starts)
        places, known = _places(self, added_owners, added.antecedents)
        sizes = np.diff(self.starts - positions.searchsorted(self.starts))
        before = np.repeat(offsets(sizes)[places], added_sizes)
        sizes[places[known]] += added_sizes[known]

        def with_new_antecedents(old: Array, new: Array) -> Array:
            return np.insert(old, places[~known], new[~known], axis=0)

        owners = np.repeat(np.arange(len(self.scopes) - 1), np.diff(self.scopes))
        return Rulebook(
            offsets(np.bincount(with_new_antecedents(owners, added_owners))),
            with_new_antecedents(self.antecedents, added.antecedents),
            offsets(with_new_antecedents(sizes, added_sizes)).astype(np.int32),
            spliced(self.consequent, positions, before, added.consequent),
            spliced(self.posts, positions, before, added.posts),
            spliced(self.confidence, positions, before, added.confidence),
        )


@inlined
def _place(book: Rulebook, scope: int, a: int, b: int, c: int) -> tuple[int, bool]:
    """Where an antecedent belongs among those of a known scope, and whether it is there."""
    antecedents = book.antecedents
    low, end = span_of(book.scopes, scope)
    high = end
    while low < high:
        middle = (low + high) >> 1
        if (antecedents[middle, 0], antecedents[middle, 1], antecedents[middle, 2]) < (a, b, c):
            low = middle + 1
        else:
            high = middle
    return low, low < end and (antecedents[low, 0], antecedents[low, 1], antecedents[low, 2]) == (a, b, c)


@bulk_kernel
def _places(book: Rulebook, scopes: Ints, antecedents: Ints) -> tuple[Longs, Flags]:
    places, known = np.empty(len(scopes), np.int64), np.empty(len(scopes), np.bool_)
    for at, scope in enumerate(scopes):
        places[at], known[at] = _place(book, scope, antecedents[at, 0], antecedents[at, 1], antecedents[at, 2])
    return places, known


@inlined
def rules_for(book: Rulebook, scope: int, a: int, b: int, c: int) -> tuple[int, int]:
    """Where the rules lie whose antecedent is (a, b, c), with -1 for an absent tag."""
    at, known = _place(book, scope, a, b, c)
    return (book.starts[at], book.starts[at + 1]) if known else (0, 0)


@inlined
def _rising(a: int, b: int, c: int) -> tuple[int, int, int]:
    """Up to three tags as an antecedent: rising, then -1."""
    if c < 0:
        return (a, b, c) if b < 0 else (min(a, b), max(a, b), c)
    return min(a, b, c), max(min(a, b), min(max(a, b), c)), max(a, b, c)


@kernel
def fired(book: Rulebook, scope: int, chosen: Ints) -> Ints:
    """The position of every rule whose antecedent lies within the chosen tags, which are in order of code."""
    cues = min(len(chosen), MAX_CUES)
    spans = np.empty((cues**3 + len(chosen), 2), np.int32)
    size = total = 0
    for i in range(len(chosen)):
        for j in range(i, max(cues, i + 1)):
            for k in range(j, cues if j > i else j + 1):
                a, b, c = _rising(chosen[i] + 0, chosen[j] if j > i else -1, chosen[k] if k > j else -1)
                start, end = rules_for(book, scope, a, b, c)
                spans[size, 0], spans[size, 1] = start, end
                size += 1
                total += end - start
    positions = np.empty(total, np.int32)
    for at in range(size):
        for position in range(spans[at, 0], spans[at, 1]):
            positions[len(positions) - total] = position
            total -= 1
    return positions


@fixed_kernel
def strongest_rule(book: Rulebook, scope: int, chosen: Ints, tag: int) -> tuple[float, Ints]:
    """The confidence and antecedent of the most confident rule from the chosen tags to this one, or 0 and none."""
    confidence, antecedent = 0.0, chosen[:0]
    for rule in fired(book, scope, chosen):
        if book.consequent[rule] == tag and book.confidence[rule] > confidence:
            confidence, antecedent = book.confidence[rule], book.antecedents[place_in(book.starts, rule + 1) - 1]
    return confidence, antecedent
