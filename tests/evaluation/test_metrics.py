from math import log2

import numpy as np
from pytest import approx

from tagwise.core.training.examples import gain_at
from tagwise.evaluation import metrics
from tagwise.evaluation.metrics import Bootstrap, estimate

HITS = np.array([[1, 0, 1], [0, 1, 0], [0, 0, 0]], bool)
WANTED = np.array([4, 1, 2])


def test_precision_recall_and_f1_worked_out_by_hand():
    precision, recall = metrics.precision_at(HITS, 2), metrics.recall_at(HITS, WANTED, 2)
    assert precision.tolist() == [0.5, 0.5, 0]
    assert recall.tolist() == [0.25, 1, 0]
    assert metrics.f1(precision, recall) == approx([1 / 3, 2 / 3, 0])


def test_ndcg_worked_out_by_hand():
    assert [gain_at(*case, 3) for case in zip(HITS, WANTED, strict=True)] == approx(
        [1.5 / (1.5 + 1 / log2(3)), 1 / log2(3), 0]
    )


def test_calibration_worked_out_by_hand():
    scores = np.array([[1.0, 0.25, 0.25], [0.9, 0.22, np.nan], [np.nan] * 3])
    error = metrics.calibration_error(scores, HITS, Bootstrap(np.arange(3), 0).mean)
    assert error[0] == approx((abs(1.9 - 1) + abs(0.72 - 2)) / 5)
    bins = [(b.predicted, b.observed, b.suggestions) for b in metrics.reliability(scores, HITS)]
    assert bins == [approx((0.24, 2 / 3, 3)), approx((0.95, 0.5, 2))]


def test_the_interval_agrees_with_the_standard_error_and_counts_a_user_once():
    values = np.tile([0.0, 1.0], 200)
    users = np.arange(400)
    for repeats in 1, 5:
        found = estimate(Bootstrap(users.repeat(repeats), 0).mean(values.repeat(repeats)))
        assert (found.low, found.value, found.high) == approx((0.451, 0.5, 0.549), abs=0.008)


def test_one_user_still_gets_an_interval():
    found = estimate(Bootstrap(np.zeros(100, int), 0).mean(np.tile([0.0, 1.0], 50)))
    assert found.low < 0.45 and found.high > 0.55
