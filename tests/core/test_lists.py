"""Examples keep their evidence closely enough, in half the room and then in a quarter."""

import numpy as np

from tagwise.core.blend.network import inputs_of
from tagwise.core.items.signals import LAYOUT
from tagwise.core.training.examples import Example, halved, restored
from tagwise.core.training.lists import padded_lists


def test_halving_keeps_zero_and_any_magnitude():
    values = np.append(np.random.default_rng(0).lognormal(0, 8, 1000), 0).astype(np.float32)
    assert np.allclose(restored(halved(values)), values, rtol=2**-8, atol=0)


def test_lists_give_back_each_input_to_a_level_with_its_answer_and_weight():
    random = np.random.default_rng(0)
    evidence = [random.lognormal(-2, 2, (size, LAYOUT.width)).astype("f4") for size in random.integers(1, 9, 600)]
    for rows in evidence:
        rows[:, 0], rows[:, 1] = 0, 3
    examples = [Example(0, halved(rows), random.random(len(rows)) < 0.3, 1, 0.5) for rows in evidence]
    lists = padded_lists(examples, LAYOUT)
    batch, wanted = lists.take(np.arange(600)), inputs_of(np.concatenate(evidence), LAYOUT)
    real = batch.weight > 0
    assert real.sum(1).tolist() == [len(rows) for rows in evidence] and set(batch.weight[real]) == {0.5}
    assert batch.right[real].tolist() == [right for example in examples for right in example.right]
    assert (np.abs(batch.inputs[real] * lists.spread + lists.mean - wanted) <= wanted.max(0) / 500 + 0.005).all()
    assert np.abs(batch.inputs[real].mean(0)).max() < 0.01
    assert lists.constant.tolist() == [True, True, *(LAYOUT.scales[2:] == 0)]
