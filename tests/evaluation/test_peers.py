"""The item and text peers against their definitions, written out densely."""

import numpy as np
import pytest
import scipy.sparse as sp
from pytest import approx

from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.text.passages import Page
from tagwise.evaluation.peers import collaborative, texts
from tagwise.evaluation.peers.feeds import FeedBaselines

SAVED = (np.random.default_rng(0).random((30, 12)) < 0.3).astype(np.float32)
OWN = np.flatnonzero(SAVED[0])


def test_ease_is_stecks_closed_form():
    inverse = np.linalg.inv(SAVED.T @ SAVED + 5 * np.eye(12))
    expected, unseen = SAVED[0] @ (np.eye(12) - inverse / inverse.diagonal()), SAVED[0] == 0
    assert collaborative.ease(sp.csr_matrix(SAVED), 5)(OWN)[unseen] == approx(expected[unseen], abs=1e-5)


def test_rp3beta_is_a_walk_that_shuns_popularity():
    savers = SAVED.sum(0)
    walk = (SAVED / savers).T @ (SAVED / SAVED.sum(1, keepdims=True).clip(1)) / savers**0.3
    assert collaborative.rp3beta(sp.csr_matrix(SAVED))(OWN) == approx(SAVED[0] @ walk, abs=1e-5)


def test_every_model_keeps_to_a_users_own_group():
    random = np.random.default_rng(0)
    saved = sp.block_diag([random.random((150, 20)) < 0.5 for _ in range(3)], "csr", np.float32)
    saved.eliminate_zeros()
    for name, scorer in collaborative.scorers(saved, 0):
        scores = scorer(np.arange(10))
        assert scores[10:20].min() > scores[20:].max(), name


@pytest.mark.parametrize("live", [False, True])
def test_one_factorisation_equals_a_ridge_fit_for_each_post(live):
    weights = texts.ridge(sp.csr_matrix(SAVED), 20, live)
    kernel = SAVED @ SAVED.T + 1
    for row in range(20, 30):
        known = row if live else 20
        expected = np.linalg.solve(kernel[:known, :known] + texts.PENALTY * np.eye(known), kernel[:known, row])
        assert weights[row - 20] == approx(np.pad(expected, (0, 30 - known)), abs=1e-4)


@pytest.mark.parametrize(("live", "last"), [(True, 2), (False, 0)])
def test_text_peers_learn_from_asked_posts_only_when_live(live, last):
    pages = [Page(title) for title in ["rye bread", "night trains", *["rye moss garden"] * 3]]
    vectors = np.array([[1, 0, 0], [0, 1, 0], *[[0.5, 0, 1]] * 3], np.float32)
    tags = sp.csr_matrix(np.eye(3, dtype=np.float32)[[0, 1, 2, 2, 2]])
    found = dict(texts.text_peers(pages, vectors, tags, 2, live, 1))
    assert {name: (lists[0][0], lists[2][0]) for name, lists in found.items()} == dict.fromkeys(
        ["encoder kNN", "n-gram kNN", "linear classifier"], (0, last)
    )


def test_feeds_worked_out_by_hand():
    saves = ["ann a x", "bo a x", "bo b y", "cy c y", "di c y", "cy d x", "di e y"]
    posts = [LiteralPost(user, item, [tag], float(n)) for n, (user, item, tag) in enumerate(map(str.split, saves))]
    library = library_of([*posts, LiteralPost("bo", "secret", ["x"], 9.0, private=True)])
    feeds = {name: "".join(library.items.many(feed(0, 4))) for name, feed in FeedBaselines(library).by_name().items()}
    assert feeds == {"newest": "edcb", "newest on topic": "decb", "trending": "cedb", "session kNN": "bced"}
