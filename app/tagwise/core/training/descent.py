"""Fits the blend's network by AdamW on the logistic loss, which makes scores probabilities.

Where only the order matters, a softmax loss over each shortlist leads, and each request counts about equally. That
would pull the highest probabilities down, so tags do without it.

scikit-learn's network has neither a falling rate nor decoupled decay with Adam; it ranks worse and takes longer.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from tagwise.core.blend.layout import Layout
from tagwise.core.blend.network import BEND, Blend, inputs_of, packed_names
from tagwise.core.numeric.arrays import Floats
from tagwise.core.training.examples import Example

HIDDEN = (64, 32)
_PASSES, _LEAST_STEPS, _WARM_UP = 9, 900, 30
_RATE = 6e-3
_DECAY = 2000.0
"""Divided by the number of right answers: the fewer there are, the smaller the weights are kept."""
_ROWS_A_STEP = 1500
_STRAIGHT: Floats = np.array([BEND, 1, 1], np.float32)


class _Lists(NamedTuple):
    """Shortlists padded to one length."""

    inputs: Floats
    right: Floats
    real: Floats
    weight: Floats
    """What each list counts for when only the order matters."""


def _padded(examples: Sequence[Example], layout: Layout) -> _Lists:
    shape = len(examples), max(len(example.right) for example in examples)
    weight = np.array([[max(example.wanted, 1) ** -0.6] for example in examples], np.float32)
    right, real = np.zeros((2, *shape), np.float32)
    lists = _Lists(np.zeros((*shape, layout.width), np.float32), right, real, weight)
    for at, example in enumerate(examples):
        rows = at, slice(len(example.right))
        lists.inputs[rows], lists.right[rows], lists.real[rows] = inputs_of(example.evidence, layout), example.right, 1
    return lists


def _gradients(layers: list[Floats], batch: _Lists, order_only: bool) -> list[Floats]:
    """`layers` alternates weights and biases."""
    signals = [batch.inputs.reshape(-1, batch.inputs.shape[-1])]
    for weights, bias in zip(layers[:-2:2], layers[1:-2:2], strict=True):
        hidden = signals[-1] @ weights
        hidden += bias
        signals.append(np.maximum(hidden, 0, out=hidden))
    logits = (signals[-1] @ layers[-2] + layers[-1]).reshape(batch.right.shape)
    slope = (expit(logits) - batch.right) * batch.real
    if order_only:
        softmax = np.exp(logits - logits.max(1, keepdims=True)) * batch.real
        softmax *= batch.right.sum(1, keepdims=True) / (softmax.sum(1, keepdims=True) + 1e-20)
        slope = (0.3 * slope + softmax - batch.right) * batch.weight
    slope = slope.reshape(-1, 1)
    gradients: list[Floats] = []
    for depth in range(len(signals) - 1, -1, -1):
        gradients[:0] = signals[depth].T @ slope, np.ones(len(slope), np.float32) @ slope
        if depth:
            slope = slope.dot(layers[2 * depth].T)
            slope *= signals[depth] > 0
    return gradients


def _descend(lists: _Lists, order_only: bool, random: np.random.Generator) -> list[Floats]:
    count, length, width = lists.inputs.shape
    layers: list[Floats] = []
    for fan_in, fan_out in pairwise((width, *HIDDEN, 1)):
        layers += (
            (random.standard_normal((fan_in, fan_out)) / fan_in**0.5).astype(np.float32),
            np.zeros(fan_out, np.float32),
        )
    layers[-2] *= 0.3
    layers[-1][:] = np.log(lists.right.sum() / lists.real.sum())
    size = min(count, max(16, _ROWS_A_STEP // length))
    passes = max(_PASSES, min(2 * _PASSES, _LEAST_STEPS * size // count))
    batches = np.concatenate([random.permutation(count)[: count - count % size] for _ in range(passes)]).reshape(
        -1, size
    )
    decay = min(3.0, (2 if order_only else 1) * _DECAY / float(lists.right.sum()))
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step, batch in enumerate(batches, 1):
        rate = _RATE * min(step / _WARM_UP, 1) * (1 - step / len(batches))
        gradients = _gradients(layers, _Lists(*(part[batch] for part in lists)), order_only)
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            layer *= 1 - rate * decay * (layer.ndim - 1)
            layer -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
    return layers


def fit_network(examples: Sequence[Example], layout: Layout, seed: int, order_only: bool = False) -> Blend:
    lists = _padded(examples, layout)
    sample = lists.inputs[:: 1 + len(examples) // 4000][lists.real[:: 1 + len(examples) // 4000] > 0]
    mean, spread = sample.mean(0, dtype=np.float64), sample.std(0, dtype=np.float64) + 0.05
    # A column that never varied here has taught nothing, so it must not move scores when it varies later.
    spread[sample.min(0) == sample.max(0)] = np.inf
    lists.inputs[:] -= mean.astype(np.float32)
    lists.inputs[:] /= spread.astype(np.float32)
    first, first_bias, second, second_bias, output, output_bias = _descend(
        lists, order_only, np.random.default_rng(seed)
    )
    layers = (
        first / spread[:, None],
        first_bias - (mean / spread) @ first,
        second,
        second_bias,
        output[:, 0],
        output_bias,
    )
    return Blend._make(
        [*(np.ascontiguousarray(layer, np.float32) for layer in layers), _STRAIGHT, packed_names(layout.names)]
    )
