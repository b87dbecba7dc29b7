"""Runs a layout's signals for one request: they gather candidates on a board, then describe its best few."""

from typing import Any

import numpy as np

from tagwise.core.blend.board import COMMON, FIRST_ROW, Board, clear, enter, named, new_board, values_of
from tagwise.core.blend.layout import Layout
from tagwise.core.blend.signal import Signal
from tagwise.core.numeric.arrays import Array, Flags, Floats, Ints, Longs
from tagwise.core.numeric.compiling import kernel
from tagwise.core.numeric.selection import best_by_code


@kernel
def _weighted_sums(keys: Ints, values: Floats, weights: Floats, allowed: Flags) -> Floats:
    sums = np.empty(keys[0] - FIRST_ROW, np.float32)
    for at in range(len(sums)):
        total = np.float32(0)
        for column in range(values.shape[1]):
            total += values[FIRST_ROW + at, column] * weights[column]
        sums[at] = total if allowed[at] else -1
    return sums


@kernel
def _copy_best(keys: Ints, values: Floats, promise: Floats, codes: Longs, n: int, into: Floats) -> Ints:
    chosen = best_by_code(promise, keys[FIRST_ROW:], codes, n)
    for at in range(len(chosen)):
        row = FIRST_ROW + chosen[at]
        for column in range(values.shape[1]):
            into[at, column] = values[row, column] + values[COMMON, column]
        for column in range(values.shape[1], into.shape[1]):
            into[at, column] = 0
        chosen[at] = keys[row]
    return chosen


class Gatherer:
    """Its arrays are reused from one request to the next, so it serves one thread at a time."""

    def __init__(self, layout: Layout, keys: int, rows: int) -> None:
        """It takes keys below `keys`, and has room for `rows` candidates."""
        self.layout, self._room = layout, rows
        self.board = new_board(keys, rows, layout.names[: layout.gathered])
        self._values = values_of(self.board)
        self._shortlisted = np.zeros((len(self._values), layout.width), np.float32)
        self._gathering: list[tuple[Any, tuple[Any, ...]]] = []
        self._describing: list[tuple[Any, tuple[Any, ...]]] = []
        for signal, start in zip(layout.signals, layout.starts, strict=False):
            if signal.gather:
                records, *needs = self._views(self._values, signal, start)
                self._gathering.append((signal.gather, (Board(self.board.slot, self.board.keys, records), *needs)))
            else:
                self._describing.append((signal.describe, self._views(self._shortlisted, signal, start)))

    def covering(self, keys: int) -> "Gatherer":
        """Itself, or a new one if the library has grown."""
        return self if len(self.board.slot) == keys else Gatherer(self.layout, keys, self._room)

    def _views(self, values: Floats, signal: Signal, start: int) -> tuple[Array, ...]:
        records = named(values, [column.name for column in signal.columns], start)
        return records, *(values[:, self.layout.position[name]] for name in signal.needs)

    def gather(self, context: Any, entered: Ints | None = None) -> None:
        """Start again with these candidates, and let the signals add theirs."""
        clear(self.board)
        if entered is not None:
            enter(self.board, entered)
        for gather, arguments in self._gathering:
            gather(context, *arguments)

    def promise(self, allowed: Flags) -> Floats:
        """Each candidate's evidence summed with the built-in weights, and -1 for those that may not be offered."""
        return _weighted_sums(self.board.keys, self._values, self.layout.weights, allowed)

    def shortlist(self, context: Any, promise: Floats, n: int, codes: Longs) -> tuple[Ints, Floats]:
        """The n most promising candidates, and all their columns. Their codes break ties."""
        keys = _copy_best(self.board.keys, self._values, promise, codes, n, self._shortlisted)
        for describe, arguments in self._describing:
            describe(context, keys, *arguments)
        return keys, self._shortlisted[: len(keys)].copy()
