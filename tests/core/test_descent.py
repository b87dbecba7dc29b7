"""The network's trainer: its gradients, its bounds and its anchor."""

import numpy as np
import pytest
from scipy.special import log_softmax

from tagwise.core.training.descent import Batch, Parameters, Schedule, backpropagate, descend, listwise, logistic


def logits_of(network, vector, inputs):
    """In double precision, so that small differences can be taken."""
    layers = np.split(vector, np.cumsum([layer.size for layer in network.layers])[:-1])
    for depth, weights in enumerate(network.weights):
        inputs = (np.maximum(inputs, 0) if depth else inputs) @ layers[2 * depth].reshape(weights.shape)
        inputs = inputs + layers[2 * depth + 1]
    return inputs[..., 0]


def logistic_loss(logits, batch):
    return (batch.weight * (np.logaddexp(0, logits) - batch.right * logits)).sum()


def listwise_loss(logits, batch):
    ranked = log_softmax(np.where(batch.weight > 0, logits, -1e9), axis=1)
    return 0.3 * logistic_loss(logits, batch) - (batch.weight * batch.right * ranked).sum()


@pytest.mark.parametrize(("slope", "loss"), [(logistic, logistic_loss), (listwise, listwise_loss)])
def test_gradients_equal_finite_differences(slope, loss):
    random = np.random.default_rng(0)
    network, found = Parameters((4, 5, 3, 1)), Parameters((4, 5, 3, 1))
    network.vector[:] = random.standard_normal(len(network.vector))
    parts = random.standard_normal((6, 7, 4)), random.random((6, 7)) < 0.3, random.random((6, 7)) * (np.arange(7) < 5)
    batch = Batch(*(part.astype(np.float32) for part in parts))
    backpropagate(network, batch, slope, found)

    def at(step):
        return loss(logits_of(network, network.vector + step, batch.inputs), batch)

    expected = [(at(step) - at(-step)) / 2e-6 for step in 1e-6 * np.eye(len(network.vector))]
    assert np.abs(expected).max() > 1
    np.testing.assert_allclose(found.vector, expected, atol=1e-4, rtol=1e-3)


def test_weights_keep_their_signs_and_stay_at_their_anchor_where_nothing_is_taught():
    random = np.random.default_rng(0)
    inputs = random.standard_normal((4000, 1, 5)).astype(np.float32) * np.float32([1, 1, 1, 1, 0])
    right = random.random((4000, 1)) < 1 / (1 + np.exp(-inputs @ [2, -1, -1, 1, 0]))
    network, anchor, signs = Parameters((5, 1)), Parameters((5, 1)), Parameters((5, 1))
    signs.weights[0][:, 0] = 1, 0, 1, np.nan, 0
    network.weights[0][4] = anchor.weights[0][4] = 3
    batch = Batch(inputs, right.astype(np.float32), np.ones((4000, 1), np.float32))
    descend(network, anchor, signs, batch, logistic, Schedule(10, 50, 0.03, 0.01), random)
    rising, free, held_up, fixed, untaught = network.weights[0][:, 0]
    assert rising > 1 and free < -0.5 and 0 <= held_up < 1e-3 and fixed == 0 and untaught == 3
