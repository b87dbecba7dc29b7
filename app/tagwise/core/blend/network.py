"""Turns a shortlist's evidence into scores: by a small fitted network, or by the built-in weights."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tagwise.core.blend.layout import Layout
from tagwise.core.blend.reasons import Explanation, Reason, reasons_for
from tagwise.core.model.checking import IdLimits, require
from tagwise.core.numeric.arrays import Array, Floats, Ints
from tagwise.core.numeric.compiling import fixed_kernel, kernel

BEND = -1.0


class Blend(NamedTuple):
    """Two hidden layers of rectifiers and one output, or, with empty layers, the logarithm of the built-in sum."""

    first: Floats
    first_bias: Floats
    second: Floats
    second_bias: Floats
    output: Floats
    output_bias: Floats
    curve: Floats
    """What turns the output into log-odds: a level at the BEND, a slope below it and a slope above it."""
    columns: Array = np.zeros(0, np.uint8)
    """The names of the inputs, separated by spaces."""

    @classmethod
    def built_in(cls, slope: float = 1.3) -> "Blend":
        return cls.empty()._replace(curve=np.array([-2.3, slope, slope], np.float32))

    @classmethod
    def of(cls, layers: Sequence[Floats], layout: Layout) -> "Blend":
        """A network whose output is the log-odds."""
        arrays = (np.ascontiguousarray(layer, np.float32) for layer in (*layers, [BEND, 1, 1]))
        return cls._make([*arrays, packed_names(layout.inputs)])

    @classmethod
    def blank(cls, layout: Layout) -> "Blend":
        """A network that gives every candidate the same score."""
        shapes = (layout.width, 1), 1, (1, 1), 1, 1, 1
        return cls.of([np.zeros(shape, np.float32) for shape in shapes], layout)

    @classmethod
    def empty(cls) -> "Blend":
        none = np.zeros(0, np.float32)
        return cls(none.reshape(0, 0), none, none.reshape(0, 0), none, none, none, np.zeros(3, np.float32))

    def check(self, limits: IdLimits) -> None:
        hidden = len(self.first_bias), len(self.second_bias)
        require(self.first.shape[1] == hidden[0] and self.second.shape == hidden, "a blend's layers do not meet")
        require(len(self.output) == hidden[1] and len(self.output_bias) == self.fitted, "a blend has no output")
        require(len(self.curve) == 3, "a blend has no curve")
        require(len(self.column_names) == len(self.first), "a blend does not name its inputs")

    @property
    def column_names(self) -> list[str]:
        return self.columns.tobytes().decode("latin-1").split()

    def for_layout(self, layout: Layout) -> "Blend":
        """The same network on another list of columns, matched by name. It ignores those that it does not know."""
        weights, unknown = dict(zip(self.column_names, self.first, strict=True)), np.zeros_like(self.first_bias)
        first = np.array([weights.get(name, unknown) for name in layout.inputs])
        return self._replace(first=first, columns=packed_names(layout.inputs))

    @property
    def fitted(self) -> bool:
        return len(self.first) > 0


def packed_names(names: list[str]) -> Array:
    return np.frombuffer(bytearray(" ".join(names), "latin-1"), np.uint8)


@kernel
def _scaled(evidence: Floats, scales: Floats) -> Floats:
    scaled = np.empty_like(evidence)
    for row in range(len(evidence)):
        for column in range(len(scales)):
            scaled[row, column] = np.float32(1) + evidence[row, column] * scales[column]
    return scaled


def inputs_of(evidence: Floats, layout: Layout) -> Floats:
    # numpy's log1p has vector code only for AVX-512, and is five times slower than log without it.
    inputs = _scaled(evidence, layout.scales)
    return np.log(inputs, out=inputs)


@kernel
def _layer(inputs: Floats, weights: Floats, bias: Floats) -> Floats:
    hidden = inputs @ weights
    for row in range(len(hidden)):
        for unit in range(len(bias)):
            hidden[row, unit] = max(hidden[row, unit] + bias[unit], np.float32(0))
    return hidden


@kernel
def _probabilities(outputs: Floats, curve: Floats) -> Floats:
    scores = np.empty_like(outputs)
    for at, output in enumerate(outputs):
        scores[at] = 1 / (1 + np.exp(-curve[0] - (output - BEND) * curve[1 if output < BEND else 2]))
    return scores


@fixed_kernel
def _forward(inputs: Floats, blend: Blend) -> tuple[Floats, Floats, Floats]:
    first = _layer(inputs, blend.first, blend.first_bias)
    last = _layer(first, blend.second, blend.second_bias)
    outputs = np.full(len(last), blend.output_bias[0], np.float32)
    for row in range(len(last)):
        for unit in range(len(blend.output)):
            outputs[row] += last[row, unit] * blend.output[unit]
    return first, last, outputs


@fixed_kernel
def _slopes(rows: Ints, first: Floats, last: Floats, blend: Blend) -> Floats:
    """How the output of each of the rows moves with each input."""
    slope = np.empty((len(rows), last.shape[1]), np.float32)
    for at, row in enumerate(rows):
        for unit in range(last.shape[1]):
            slope[at, unit] = blend.output[unit] * np.float32(last[row, unit] > 0)
    slope = slope @ blend.second.T
    for at, row in enumerate(rows):
        for unit in range(first.shape[1]):
            slope[at, unit] *= np.float32(first[row, unit] > 0)
    return slope @ blend.first.T


@kernel
def _usual(inputs: Floats) -> Floats:
    """A little under each input's mean, so that a lone candidate still stands above it."""
    usual, share = np.zeros(inputs.shape[1], np.float32), np.float32(1 / (len(inputs) + 0.5))
    for row in range(len(inputs)):
        for column in range(len(usual)):
            usual[column] += inputs[row, column] * share
    return usual


@kernel
def _strongest(rows: Ints, inputs: Floats, slopes: Floats, kind_of: Ints, kinds: int) -> Ints:
    usual = _usual(inputs)
    strongest = np.full(len(rows), kinds, np.int32)
    credit, present = np.empty(kinds + 1, np.float32), np.empty(kinds + 1, np.float32)
    for at, row in enumerate(rows):
        for kind in range(kinds + 1):
            credit[kind] = present[kind] = 0
        for column, kind in enumerate(kind_of):
            credit[kind] += (inputs[row, column] - usual[column]) * slopes[at, column]
            present[kind] += inputs[row, column]
        top = -np.inf
        for kind in range(kinds):
            if present[kind] > 0 and credit[kind] > top:
                top, strongest[at] = credit[kind], kind
    return strongest


class Scoring:
    """The scores of one shortlist, and what they came from."""

    __slots__ = ("_blend", "_evidence", "_first", "_inputs", "_last", "_layout", "outputs", "scores")

    def __init__(self, evidence: Floats, layout: Layout, blend: Blend) -> None:
        self._evidence, self._layout, self._blend = evidence, layout, blend
        if blend.fitted:
            self._inputs = inputs_of(evidence, layout)
            self._first, self._last, self.outputs = _forward(self._inputs, blend)
        else:
            self._inputs, self.outputs = evidence, np.log(evidence.dot(layout.weights) + np.float32(1e-5))
        self.scores = _probabilities(self.outputs, blend.curve)

    def reasons(self, context: Any, keys: Ints, rows: Ints, otherwise: Explanation) -> list[Reason]:
        """For some rows, the kind of evidence that lifted each most above the others: its excess times the slope."""
        layout = self._layout
        if self._blend.fitted:
            slopes = _slopes(rows, self._first, self._last, self._blend)
        else:
            slopes = np.tile(layout.weights, (len(rows), 1))
        kinds = [*layout.explanations, otherwise]
        strongest = _strongest(rows, self._inputs, slopes, layout.explanation_of, len(layout.explanations))
        order = strongest.argsort(kind="stable")
        rows, explanations = rows.take(order), [kinds[kind] for kind in strongest.take(order).tolist()]
        reasons = reasons_for(context, keys.take(rows), layout.records(self._evidence.take(rows, axis=0)), explanations)
        return [reasons[at] for at in order.argsort().tolist()]
