"""Fits the blend's network by AdamW, within bounds on its weights and drawn towards the network that it starts from.

scikit-learn's MLPClassifier has no bounds, no start to decay towards and no loss over lists, so it can give neither a
monotone blend nor a site's own fit of the shipped one. On Last.fm it also takes twice as long, for 0.5% less F1@5.
"""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import expit

from tagwise.core.numeric.arrays import Array, Floats

_WARM_UP = 30
_LEEWAY = 0.6


class Batch(NamedTuple):
    """Lists of candidates, padded to one length."""

    inputs: Floats
    """Lists by candidates by columns."""
    right: Floats
    """From 0 to 1."""
    weight: Floats
    """What each candidate counts for. It is 0 for padding."""

    def take(self, lists: Array) -> "Batch":
        return Batch(*(part.take(lists, axis=0) for part in self))


class Lists(Protocol):
    """Where batches come from."""

    @property
    def right(self) -> Floats: ...

    def take(self, lists: Array) -> Batch: ...


class Parameters:
    """A network's weights and biases in turn, as views of one vector."""

    def __init__(self, widths: Sequence[int], fill: float = 0.0) -> None:
        shapes = [shape for fan_in, fan_out in pairwise(widths) for shape in ((fan_in, fan_out), (fan_out,))]
        bounds = np.cumsum([0, *map(np.prod, shapes)])
        self.widths, self.vector = widths, np.full(bounds[-1], fill, np.float32)
        self.layers = [self.vector[a:b].reshape(shape) for (a, b), shape in zip(pairwise(bounds), shapes, strict=True)]

    @property
    def weights(self) -> list[Floats]:
        return self.layers[::2]

    @property
    def biases(self) -> list[Floats]:
        return self.layers[1::2]


Slope = Callable[[Floats, Batch], Floats]
"""The derivative of a loss by each candidate's logit."""


def logistic(logits: Floats, batch: Batch) -> Floats:
    """-Σ w (y log p + (1 - y) log(1 - p)), which makes scores probabilities.

    A y between 0 and 1 is another network's guess, and draws p no closer than about 0.6 in log-odds.
    """
    error, leeway = expit(logits) - batch.right, _LEEWAY * batch.right * (1 - batch.right)
    return (error - np.clip(error, -leeway, leeway)) * batch.weight  # type: ignore[no-any-return]


def listwise(logits: Floats, batch: Batch) -> Floats:
    """-Σ w y log softmax over each list, with 0.3 of the logistic loss. It is for scores that only rank."""
    softmax = np.exp(logits - logits.max(1, keepdims=True)) * (batch.weight > 0)
    right = batch.right * batch.weight
    softmax *= right.sum(1, keepdims=True) / (softmax.sum(1, keepdims=True) + 1e-20)
    return 0.3 * logistic(logits, batch) + softmax - right  # type: ignore[no-any-return]


def backpropagate(network: Parameters, batch: Batch, loss: Slope, into: Parameters) -> None:
    signals = [batch.inputs.reshape(-1, batch.inputs.shape[-1])]
    for weights, bias in zip(network.weights[:-1], network.biases, strict=False):
        hidden = signals[-1] @ weights
        hidden += bias
        signals.append(np.maximum(hidden, 0, out=hidden))
    logits = (signals[-1] @ network.layers[-2] + network.layers[-1]).reshape(batch.right.shape)
    slope, ones = loss(logits, batch).reshape(-1, 1), np.ones(logits.size, np.float32)
    for depth in range(len(signals) - 1, -1, -1):
        into.layers[2 * depth][:], into.layers[2 * depth + 1][:] = signals[depth].T @ slope, ones @ slope
        if depth:
            slope = slope.dot(network.layers[2 * depth].T)
            slope *= signals[depth] > 0


class Schedule(NamedTuple):
    passes: int
    lists_a_step: int
    rate: float
    decay: float
    """How hard weights are drawn towards their anchor."""


def descend(
    network: Parameters,
    anchor: Parameters,
    signs: Parameters,
    lists: Lists,
    loss: Slope,
    schedule: Schedule,
    random: np.random.Generator,
) -> None:
    """Fit the network in place. A weight keeps its sign in `signs`; 0 leaves it free, and NaN holds it at zero."""
    count, size = len(lists.right), min(len(lists.right), schedule.lists_a_step)
    passes = (random.permutation(count)[: count - count % size].reshape(-1, size) for _ in range(schedule.passes))
    lowest = np.where(signs.vector <= 0, -np.inf, 0).astype(np.float32)
    highest = np.where(signs.vector >= 0, np.inf, 0).astype(np.float32)
    gradient, decay = Parameters(network.widths), Parameters(network.widths)
    for weights in decay.weights:
        weights[:] = schedule.decay
    vector, (mean, square) = network.vector, np.zeros((2, len(network.vector)), np.float32)
    steps = count // size * schedule.passes
    np.clip(vector, lowest, highest, out=vector)
    for step, chosen in enumerate(chain.from_iterable(passes), 1):
        backpropagate(network, lists.take(chosen), loss, gradient)
        mean += 0.1 * (gradient.vector - mean)
        square += 0.01 * (gradient.vector**2 - square)
        rate = schedule.rate * min(step / _WARM_UP, 1) * (1 - step / steps)
        vector -= rate * (decay.vector * (vector - anchor.vector) + mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6))
        np.clip(vector, lowest, highest, out=vector)
