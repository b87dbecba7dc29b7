"""One account is one voice: how much of what a single account writes counts in anything that users share.

A shared count is a sum over accounts, and its largest term is cut to an *allowance*: twice the runner-up's. However
much one account posts, it so adds about what a keen ordinary one does, and counts that many agree on stay as they are.
"""

from typing import Any, NamedTuple

import numpy as np

from tagwise.core.library.leaders import Leaders
from tagwise.core.library.pool import Pool, Ragged, grown
from tagwise.core.numeric.arrays import Array, Floats, Ints, lengthened, offsets
from tagwise.core.numeric.compiling import bulk_kernel, fixed_kernel

SLACK = 2
CROWD = 32
"""With fewer authors than this, an account that nobody seconds still counts more than once."""


def least_allowance(authors: int) -> int:
    """What an account may add to a count when it is alone there. One or two authors are their whole site."""
    return 2**30 if authors <= 2 else max(1, CROWD**2 // authors**2)


def total_allowance(runner_up: int, least: int) -> int:
    """How many of one account's taggings count in all."""
    return max(SLACK * runner_up, CROWD * least)


class Lead(NamedTuple):
    """The two largest terms of each count."""

    largest: Array
    runner_up: Array

    def allowance(self, least: float, keys: Array | slice = slice(None)) -> Array:
        """What counts of each largest term."""
        counted: Array = np.minimum(self.largest[keys], np.maximum(SLACK * self.runner_up[keys], least))
        return counted

    def excess(self, least: float, keys: Array | slice = slice(None)) -> Array:
        return self.largest[keys] - self.allowance(least, keys)


@bulk_kernel
def _top_two(keys: Ints, terms: Floats, size: int) -> tuple[Floats, Floats]:
    largest, runner_up = np.zeros(size, np.float32), np.zeros(size, np.float32)
    for at, key in enumerate(keys):
        runner_up[key] = max(runner_up[key], min(largest[key], terms[at]))
        largest[key] = max(largest[key], terms[at])
    return largest, runner_up


def lead_of(counts: Any) -> Lead:
    """From a CSR matrix of accounts by keys."""
    keys, terms = counts.indices.astype(np.int32, copy=False), counts.data.astype(np.float32, copy=False)
    return Lead(*_top_two(keys, terms, counts.shape[1]))


@bulk_kernel
def _count_ladders(ladders: Ragged, tags: Ints, uses: Ints) -> None:
    for at, tag in enumerate(tags):
        for rung in range(ladders.spans[tag, 0], ladders.spans[tag, 0] + uses[at]):
            ladders.data[rung] += 1


@fixed_kernel
def _climb(ladders: Ragged, lead: Lead, public: Ints, tags: Ints, uses: Ints, step: int) -> None:
    """Move one account a rung up or down, to `uses` of each tag."""
    for at, tag in enumerate(tags):
        rung = ladders.spans[tag, 0] + uses[at] - (step > 0)
        ladders.data[rung] += step
        public[tag] += step
        accounts = ladders.data[rung] + (step < 0)
        if accounts == 1:
            lead.largest[tag] = uses[at]
        elif accounts == 2:
            lead.runner_up[tag] = uses[at]


class Voices:
    """The public uses of each tag that count, kept exact under live changes.

    Rung k of a tag's ladder holds the number of accounts with more than k uses, so the two largest terms are where the
    ladder falls under one and under two.
    """

    def __init__(self, uses: Any) -> None:
        """From a CSR matrix of accounts by tags."""
        self.lead = Lead(*(terms.astype(np.int32) for terms in lead_of(uses)))
        self.public: Ints = np.bincount(uses.indices, uses.data, uses.shape[1]).astype(np.int32)
        self._ladders = Pool.of(self.lead.largest, np.zeros(offsets(self.lead.largest)[-1], np.int32))
        _count_ladders(self._ladders.rows, uses.indices.astype(np.int32, copy=False), uses.data.astype(np.int32))
        self._taggings: Ints = np.asarray(uses.sum(1, dtype=np.float64)).ravel().astype(np.int32)
        self._authors = int(np.count_nonzero(self._taggings))
        self._keenest = Leaders(2)
        self.least = least_allowance(self._authors)
        self.heard: Ints = self.public - self.lead.excess(self.least)
        """Each tag's public posts, less those by which one account exceeds its allowance."""

    def cover(self, tags: int) -> None:
        self.lead = Lead(*(lengthened(terms, tags) for terms in self.lead))
        self.public, self.heard = lengthened(self.public, tags), lengthened(self.heard, tags)

    def count(self, user: int, tags: Ints, uses: Ints, step: int) -> bool:
        """Add or remove a public post, after which its author has `uses` of its tags.

        True if the least allowance has changed, and with it the counts of other tags.
        """
        for tag, rungs in zip(tags.tolist(), uses.tolist(), strict=True):
            if rungs > self.lead.largest.item(tag):
                self._extend(tag, rungs)
        _climb(self._ladders.rows, self.lead, self.public, tags, uses, step)
        least, self.least = self.least, least_allowance(self._count_author(user, step * len(tags)))
        changed = tags.astype(np.intp) if least == self.least else np.flatnonzero(self.public | self.heard)
        self.heard[changed] = self.public[changed] - self.lead.excess(self.least, changed)
        return least != self.least

    def loudest(self) -> tuple[int, int]:
        """The account that is past its allowance of all taggings, or -1, and that allowance."""
        users = self._keenest.of(self._taggings, self._taggings).tolist()
        (runner_up, _), (largest, user) = sorted([(0, -1), (0, -1), *((self._taggings.item(u), u) for u in users)])[-2:]
        allowance = total_allowance(runner_up, self.least)
        return user if largest > allowance else -1, allowance

    def _extend(self, tag: int, rungs: int) -> None:
        if len(ladder := self._ladders[tag]) < rungs:
            self._ladders[tag] = np.concatenate((ladder, np.zeros(1 + rungs // 4, np.int32)))

    def _count_author(self, user: int, taggings: int) -> int:
        self._taggings = grown(self._taggings, user + 1)
        before = self._taggings.item(user)
        self._taggings[user] = before + taggings
        self._keenest.changed(user, before + taggings, taggings)
        self._authors += bool(before + taggings) - bool(before)
        return self._authors
