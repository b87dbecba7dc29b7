"""The conjugate gradients of ALS against an exact solution."""

import numpy as np
import pytest

from tagwise.core.model.factors import CONFIDENCE, SIZE, gram_of, solve


@pytest.mark.parametrize("seed", range(5))
def test_a_row_converges_on_the_solution_of_its_normal_equations(seed):
    random = np.random.default_rng(seed)
    fixed = (0.3 * random.standard_normal((200, SIZE))).astype(np.float32)
    rows = random.choice(200, 3 + 10 * seed, replace=False).astype(np.int32)
    weights = random.uniform(0.2, 2, len(rows)).astype(np.float32)
    gram, saved, confidence = gram_of(fixed), fixed[rows], CONFIDENCE * weights
    exact = np.linalg.solve(gram + (saved.T * confidence) @ saved, (1 + confidence) @ saved)

    def error(steps):
        x = np.zeros(SIZE, np.float32)
        solve(x, rows, weights, fixed, gram, steps, np.zeros((3, SIZE), np.float32))
        return np.linalg.norm(x - exact) / np.linalg.norm(exact)

    assert error(20) < 1e-4
    assert error(4) < 0.1, "serving takes four steps"
