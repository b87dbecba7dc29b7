"""Turns a shortlist's evidence into scores: by a small fitted network, or by the built-in weights."""

from typing import Any, NamedTuple

import numpy as np

from tagwise.core.arrays import Floats, Ints, brief
from tagwise.core.blend.signals import Layout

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

    @classmethod
    def built_in(cls, slope: float = 1.3) -> "Blend":
        none, one = np.zeros(0, np.float32), np.ones(1, np.float32)
        return cls(none, none, none, none, one, 0 * one, np.array([-2.3, slope, slope], np.float32))

    @property
    def fitted(self) -> bool:
        return len(self.first) > 0


def inputs_of(evidence: Floats, layout: Layout[Any]) -> Floats:
    inputs: Floats = evidence * layout.scales
    return np.log1p(inputs, out=inputs)


def built_in_sum(evidence: Floats, layout: Layout[Any]) -> Floats:
    return np.log(evidence.dot(layout.weights) + 1e-5)[:, None]  # type: ignore[no-any-return]


def _layer(inputs: Floats, weights: Floats, bias: Floats) -> Floats:
    hidden = inputs.dot(weights)
    hidden += bias
    return np.maximum(hidden, 0, out=hidden)  # type: ignore[no-any-return]


@brief
def _probabilities(outputs: Floats, curve: Floats) -> Floats:
    scores = np.empty_like(outputs)
    for at, output in enumerate(outputs):
        scores[at] = 1 / (1 + np.exp(-curve[0] - (output - BEND) * curve[1 if output < BEND else 2]))
    return scores


class Scoring:
    """The scores of one shortlist, and what they came from."""

    __slots__ = ("_blend", "_first", "_inputs", "_last", "_layout", "outputs", "scores")

    def __init__(self, evidence: Floats, layout: Layout[Any], blend: Blend) -> None:
        self._layout, self._blend = layout, blend
        if blend.fitted:
            self._inputs = inputs_of(evidence, layout)
            self._first = _layer(self._inputs, blend.first, blend.first_bias)
            self._last = _layer(self._first, blend.second, blend.second_bias)
        else:
            self._inputs, self._last = evidence, built_in_sum(evidence, layout)
        self.outputs: Floats = self._last.dot(blend.output) + blend.output_bias
        self.scores = _probabilities(self.outputs, blend.curve)

    def reasons(self, rows: Ints) -> Ints:
        """For some rows, the kind of evidence that added most to the score: its inputs times the slope there."""
        blend, layout, inputs = self._blend, self._layout, self._inputs.take(rows, 0)
        slope = layout.weights
        if blend.fitted:
            slope = ((self._last.take(rows, 0) > 0) * blend.output).dot(blend.second.T)
            slope *= self._first.take(rows, 0) > 0
            slope = slope.dot(blend.first.T)
        return _strongest((inputs * slope).dot(layout.kind_of), inputs.dot(layout.kind_of), layout.last_resort)


@brief
def _strongest(credits: Floats, present: Floats, last_resort: int) -> Ints:
    kinds = np.full(len(credits), last_resort, np.int32)
    for row in range(len(credits)):
        top = -np.inf
        for kind in range(credits.shape[1]):
            if present[row, kind] > 0 and credits[row, kind] > top:
                top, kinds[row] = credits[row, kind], kind
    return kinds
