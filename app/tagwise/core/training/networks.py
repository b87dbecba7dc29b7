"""Fits a network to examples: for tags a monotone one that gives probabilities, and for items one that only ranks."""

from collections.abc import Sequence

import numpy as np

from tagwise.core.blend.layout import Layout
from tagwise.core.blend.network import Blend
from tagwise.core.numeric.arrays import Flags
from tagwise.core.training.descent import Parameters, Schedule, descend, listwise, logistic
from tagwise.core.training.examples import Example
from tagwise.core.training.lists import StandardLists, padded_lists, sampled_rows

HIDDEN = (64, 32)
_CONTEXT_UNITS = 8
_PASSES, _RATE, _LEAST_STEPS = 5, 0.01, 900
_DECAY = 2000.0
"""Divided by the number of right answers: the fewer there are, the closer the weights stay to their anchor."""
_IDLE = 0.15
_TRUSTED = 4000
"""With more right answers than this, the anchor fades from the starting network towards zero."""
_FIRST_DECAY = 30_000.0
"""A network that starts from nothing has to serve sites that it has never seen."""


def _standardised(blend: Blend, lists: StandardLists) -> Parameters:
    """A network is fitted on standardised inputs, and serves plain ones."""
    network = Parameters((len(lists.mean), *blend.second.shape, 1))
    first = blend.first * lists.spread[:, None], blend.first_bias + lists.mean @ blend.first
    layers = *first, blend.second, blend.second_bias, blend.output[:, None], blend.output_bias
    network.vector[:] = np.concatenate([layer.ravel() for layer in layers])
    return network


def _blend_of(network: Parameters, lists: StandardLists, layout: Layout) -> Blend:
    first, first_bias, second, second_bias, output, output_bias = network.layers
    first = first / lists.spread[:, None]
    return Blend.of([first, first_bias - lists.mean @ first, second, second_bias, output[:, 0], output_bias], layout)


def monotone_signs(rising: Flags) -> Parameters:
    """Signs under which the output never falls as a rising input grows.

    Each unit either rises or falls with all of them, and its weights onward agree, so that both convex and concave
    curves can be drawn. A few first units see only the other inputs, and may act either way.
    """
    signs = Parameters((len(rising), *HIDDEN, 1))
    first, second = (np.resize([1, -1], width) for width in HIDDEN)
    first[:_CONTEXT_UNITS] = 0
    signs.weights[0][rising] = np.where(first, first, np.nan)
    signs.weights[1][:], signs.weights[2][:, 0] = np.outer(first, second), second
    return signs


def _random_network(signs: Parameters, lists: StandardLists, random: np.random.Generator) -> Parameters:
    """It starts near the base rate. A column that never varies has no weights, so it moves no score later."""
    network = Parameters(signs.widths)
    for weights, sign in zip(network.weights, signs.weights, strict=True):
        drawn = random.standard_normal(weights.shape) / len(weights) ** 0.5
        weights[:] = np.where(sign == 0, drawn, 0.3 * np.abs(drawn) * np.nan_to_num(sign))
    network.weights[0][lists.constant] = 0
    network.weights[-1][:] *= np.where(signs.weights[-1], 1, 0.3)
    network.biases[-1][:] = np.log((lists.right * lists.weight).sum() / lists.weight.sum())
    return network


def _with_fresh_units(network: Parameters, fresh: Parameters) -> Parameters:
    """Give the units that a network hardly uses random inputs and no output, so that they can learn something."""
    for depth in range(len(HIDDEN)):
        onward = np.linalg.norm(network.weights[depth + 1], axis=1)
        idle = onward < _IDLE * onward.max()
        network.weights[depth][:, idle], network.biases[depth][idle] = fresh.weights[depth][:, idle], 0
        network.weights[depth + 1][idle] = 0
    return network


def _schedule(lists: StandardLists, passes: int, rows_a_step: int, rate: float, decay: float) -> Schedule:
    """A small site gets up to twice the passes."""
    size = max(16, rows_a_step // lists.right.shape[1])
    passes = max(passes, min(2 * passes, _LEAST_STEPS * size // len(lists.right)))
    return Schedule(passes, size, rate, min(3.0, decay / float(lists.right.sum())))


def fit_probabilities(examples: Sequence[Example], layout: Layout, start: Blend | None, seed: int) -> Blend:
    """A network that rises with all evidence. Where the examples teach nothing, it stays as `start` is."""
    random, signs = np.random.default_rng(seed), monotone_signs(layout.rising)
    rows = sampled_rows(examples, layout, random)
    anchor = _standardised(start, rows) if start else Parameters(signs.widths)
    anchor.vector *= min(1, _TRUSTED / rows.right.sum())
    network = _random_network(signs, rows, random)
    if start:
        network = _with_fresh_units(_standardised(start, rows), network)
    schedule = _schedule(rows, _PASSES, 512, _RATE, _DECAY if start else _FIRST_DECAY)
    descend(network, anchor, signs, rows, logistic, schedule, random)
    return _blend_of(network, rows, layout)


def fit_ranking(examples: Sequence[Example], layout: Layout, seed: int) -> Blend:
    random, free = np.random.default_rng(seed), Parameters((layout.width, *HIDDEN, 1))
    lists = padded_lists([example for example in examples if example.right.any()], layout)
    network = _random_network(free, lists, random)
    descend(network, free, free, lists, listwise, _schedule(lists, 9, 1500, 6e-3, 6 * _DECAY), random)
    return _blend_of(network, lists, layout)
