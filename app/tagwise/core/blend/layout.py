"""A list of signals as the columns of one matrix."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from tagwise.core.blend.signal import Signal
from tagwise.core.numeric.arrays import Array, Flags, Floats, Ints


class Layout:
    """Signals that gather run first, in the order given, and then those that describe."""

    def __init__(self, signals: Sequence[Signal]) -> None:
        self.signals = sorted(signals, key=lambda signal: signal.gather is None)
        self.starts = [0, *accumulate(len(signal.columns) for signal in self.signals)]
        """Each signal's first column."""
        self.columns = [column for signal in self.signals for column in signal.columns]
        self.names = [column.name for column in self.columns]
        self.inputs = [f"{column.name}*{column.scale:g}" for column in self.columns]
        """What a fitted blend knows each column by. One with another scale is another input."""
        self.position = {name: at for at, name in enumerate(self.names)}
        self._check()
        self.record = np.dtype((np.record, [(name, np.float32) for name in self.names]))
        self.width = len(self.columns)
        self.gathered = sum(len(signal.columns) for signal in self.signals if signal.gather)
        """How many columns are on the board. The others exist only for the shortlist."""
        self.scales: Floats = np.array([column.scale for column in self.columns], np.float32)
        self.weights: Floats = np.array([column.weight for column in self.columns], np.float32)
        self.rising: Flags = np.array([bool(column.reason) or column.rising for column in self.columns])
        self.explanations = list(dict.fromkeys(column.reason for column in self.columns if column.reason))
        reasons = [*self.explanations, None]
        self.explanation_of: Ints = np.array([reasons.index(column.reason) for column in self.columns], np.int32)
        """Each column's position in `explanations`. Context comes one past the end."""
        self.tables = list(dict.fromkeys(signal.learns for signal in self.signals if signal.learns))

    def records(self, evidence: Floats) -> Array:
        """The rows of a matrix with all columns as records, which share its memory."""
        return np.frombuffer(evidence.data, self.record)

    def _check(self) -> None:
        if repeated := [name for name, times in Counter(self.names).items() if times > 1]:
            raise ValueError(f"Two signals have a column named {repeated[0]}.")
        for signal, start in zip(self.signals, self.starts, strict=False):
            if missing := [name for name in signal.needs if self.position.get(name, start) >= start]:
                raise ValueError(f"The signal of {signal.columns[0].name} needs {missing[0]}, which must come earlier.")
