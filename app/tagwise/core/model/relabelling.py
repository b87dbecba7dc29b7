"""Carries what a model has learned across the merges that were made or undone since its training."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.tally import packed
from tagwise.core.model.rulebook import Rulebook
from tagwise.core.model.stored import Rules
from tagwise.core.numeric.arrays import Array, Floats, Ints, Longs, Sparse, offsets, spliced


def _expanded(relation: Any, keys: Array) -> tuple[Longs, Ints]:
    """Each key once for every tag that it leads to: its position, and that tag."""
    rows = relation[keys]
    return np.repeat(np.arange(len(keys)), np.diff(rows.indptr)), rows.indices.astype(np.int32)


class Relabelling:
    """How a model's tags stand to the library's.

    Evidence *for* a learned tag goes to each tag that its posts now have. What is known *of* a tag, such as its rules,
    is that of the most used of the learned tags behind it.
    """

    def __init__(self, then: Mapping[int, int], now: Mapping[int, int], uses: Floats) -> None:
        """`then` and `now` give the target of each merged tag. `uses` has an entry for each of the model's tags."""
        size = max(len(uses), *(tag + 1 for merges in (then, now) for pair in merges.items() for tag in pair))
        learned, live, ones = np.arange(size), np.arange(size), np.ones(size, np.bool_)
        learned[list(then)], live[list(now)] = list(then.values()), list(now.values())
        self._outputs = sp.csr_matrix((ones, (learned, live)), (size, size))
        by_use = np.argsort(np.pad(uses, (0, size - len(uses)))[learned], kind="stable")
        self._source = np.arange(size)
        self._source[live[by_use]] = learned[by_use]
        self._involved = np.zeros(size + 1, np.bool_)  # One more, for the -1 of an absent tag.
        moved = learned != live
        self._involved[learned[moved]] = self._involved[live[moved]] = True
        current = np.unique(live)
        self._inputs = sp.csr_matrix((ones[current], (self._source[current], current)), (size, size))

    def values(self, by_tag: Array) -> Array:
        """The last value stands for every tag that the model does not know, and stays last."""
        return np.append(by_tag.take(self._source, mode="clip"), by_tag[-1]) if len(by_tag) else by_tag

    def rows(self, by_tag: Sparse) -> Sparse:
        indptr = np.pad(by_tag.indptr, (0, max(len(self._source) + 1 - len(by_tag.indptr), 0)), "edge")
        lengths = np.diff(indptr)[self._source]
        entries = np.repeat(indptr[self._source] - offsets(lengths)[:-1], lengths) + np.arange(lengths.sum())
        return Sparse(offsets(lengths).astype(np.int32), by_tag.keys[entries], by_tag.weights[entries])

    def keys(self, of_tags: Sparse) -> tuple[Sparse, Ints]:
        """Rows whose keys are tags, with the weights of merged ones added up, and the heaviest entry behind each."""
        involved = np.flatnonzero(self._involved[of_tags.keys])
        at, tags = _expanded(self._outputs, of_tags.keys[involved])
        entries = involved[at]
        rows, weights = of_tags.indptr.searchsorted(entries, "right") - 1, of_tags.weights[entries]
        order = np.argsort(-weights, kind="stable")
        _, first, group = np.unique(packed(rows, tags)[order], return_index=True, return_inverse=True)
        sums, place = np.bincount(group, weights[order]).astype(np.float32), np.argsort(order[first])
        kept = order[first][place]

        before = entries[kept] - at[kept]
        behind = spliced(np.arange(len(of_tags.keys), dtype=np.int32), involved, before, entries[kept])
        return Sparse(
            behind.searchsorted(of_tags.indptr).astype(np.int32),
            spliced(of_tags.keys, involved, before, tags[kept]),
            spliced(of_tags.weights, involved, before, sums[place]),
        ), behind

    def rulebook(self, book: Rulebook) -> Rulebook:
        """Only the rules that name a tag of the merges are worked through."""
        by_cue = np.repeat(self._involved[book.antecedents].any(axis=1), np.diff(book.starts))
        involved = np.flatnonzero(by_cue | self._involved[book.consequent])
        return book.replacing(involved, self.rules(book.rules(involved)))

    def rules(self, rules: Rules) -> Rules:
        """A rule that comes to name one tag twice is dropped. Of rules that become one, the best supported stays."""
        at, consequent = _expanded(self._outputs, rules.consequent)
        rules = Rules._make(column[at] for column in rules)._replace(consequent=consequent)
        for place in range(rules.antecedent.shape[1]):
            absent, present = (np.flatnonzero((rules.antecedent[:, place] < 0) == each) for each in (True, False))
            at, cues = _expanded(self._inputs, rules.antecedent[present, place])
            rules = Rules._make(column[np.append(present[at], absent)] for column in rules)
            rules.antecedent[: len(cues), place] = cues
        rules.antecedent.view(np.uint32).sort(axis=1)  # As an unsigned number, -1 comes last.
        return _in_order(rules)


def _in_order(rules: Rules) -> Rules:
    owner, cues, consequent, posts, _ = rules
    names = np.column_stack((packed(owner, cues[:, 0]), packed(cues[:, 1] + 1, cues[:, 2] + 1), consequent))
    order = np.lexsort((-posts, *names.T[::-1]))
    repeated = np.append(False, (names[order[1:]] == names[order[:-1]]).all(axis=1))[: len(order)]
    circular = (cues == consequent[:, None]).any(axis=1)
    return Rules._make(column[order[~repeated & ~circular[order]]] for column in rules)
