"""Examples as the lists that a network is fitted to, with a byte for each input."""

from collections.abc import Sequence

import numpy as np

from tagwise.core.blend.layout import Layout
from tagwise.core.blend.network import inputs_of
from tagwise.core.numeric.arrays import Array, Floats
from tagwise.core.training.descent import Batch
from tagwise.core.training.examples import Example, restored

_LEVELS = 255
_AT_ONCE = 48
_MEASURED = 30_000


class StandardLists:
    """It gives batches of standardised inputs. Each is kept as one of 256 levels from zero to its column's highest."""

    def __init__(self, examples: Sequence[Example], layout: Layout, weight: Floats, least_spread: float) -> None:
        """`weight` is lists by candidates. The examples' candidates fill, in order, the places where it is not zero."""
        self.weight, self.right = weight, np.zeros_like(weight)
        places = np.flatnonzero(weight)
        self.right.flat[places] = np.concatenate([example.right for example in examples])
        parts = [examples[at : at + _AT_ONCE] for at in range(0, len(examples), _AT_ONCE)]
        highest = np.max([_halves(part).max(0, initial=0) for part in parts], axis=0)  # They sort as their values do.
        step = np.maximum(inputs_of(restored(highest[None]), layout)[0], np.float32(1e-6)) / _LEVELS
        levels, filled = np.zeros((weight.size, layout.width), np.uint8), 0
        for part in parts:
            rounded = np.rint(inputs_of(restored(_halves(part)), layout) / step)
            levels[places[filled : filled + len(rounded)]], filled = rounded, filled + len(rounded)
        sample = levels[places[:: 1 + len(places) // _MEASURED]]
        self.mean: Floats = sample.mean(0, np.float32) * step
        # A column at a time, since `sample.std(0)` would add a copy in floats to training's peak memory.
        self.spread: Floats = np.array([column.std() for column in sample.T], np.float32) * step + least_spread
        self.constant = levels.min(0, where=weight.reshape(-1, 1) > 0, initial=_LEVELS) == levels.max(0)
        self._levels = levels.reshape(*weight.shape, -1)
        self._factor, self._offset = step / self.spread, self.mean / self.spread

    def take(self, lists: Array) -> Batch:
        inputs = self._levels.take(lists, axis=0).astype(np.float32)
        inputs *= self._factor
        inputs -= self._offset
        return Batch(inputs, self.right.take(lists, axis=0), self.weight.take(lists, axis=0))


def _halves(examples: Sequence[Example]) -> Array:
    return np.concatenate([example.halves for example in examples])


def sampled_rows(examples: Sequence[Example], layout: Layout, random: np.random.Generator) -> StandardLists:
    """Lists of one candidate each."""
    sampled = [example.sampled(random) for example in examples]
    weight = np.concatenate([example.weight for example in sampled], dtype=np.float32)
    return StandardLists(sampled, layout, weight[:, None], least_spread=0.3)


def padded_lists(examples: Sequence[Example], layout: Layout) -> StandardLists:
    """Each request counts about equally, however many right answers it has."""
    weight = np.zeros((len(examples), max(len(example.right) for example in examples)), np.float32)
    for at, example in enumerate(examples):
        weight[at, : len(example.right)] = example.weight * max(example.wanted, 1) ** -0.6
    return StandardLists(examples, layout, weight, least_spread=0.05)
