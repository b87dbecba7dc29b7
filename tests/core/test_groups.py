import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.metrics import adjusted_rand_score

from tagwise.core.training import communities, stereotypes
from tagwise.core.training.communities import find_communities
from tagwise.core.training.stereotypes import find_stereotypes, interest_sets, natural_count, shared_interests
from tagwise.core.training.weighting import inverse_user_frequency, tf_iuf


def csr(rows):
    return sp.csr_matrix(np.array(rows, np.float32))


def planted(sizes):
    """Each group favours 20 tags of its own, over shared noise. Every second user is too light to have an interest."""
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(len(sizes)), sizes)
    own = np.arange(20 * len(sizes) + 50) // 20 == group[:, None]
    rate = np.where(own, np.where(np.arange(len(group)) % 2, 2, 25)[:, None], 0.1)
    return csr(random.poisson(rate)), group


def communities_of(counts, count, seed):
    return find_communities(tf_iuf(counts, inverse_user_frequency(counts)), count, seed)


both = pytest.mark.parametrize("find", [find_stereotypes, communities_of])


def test_shared_interests_worked_out_by_hand():
    interests = interest_sets(csr([[20, 19, 40], [25, 20, 20], [0, 30, 0]]))
    assert shared_interests(interests).tolist() == [[2, 2, 0], [2, 3, 1], [0, 1, 1]]


def test_the_count_keeps_the_splits_that_explain_the_variance():
    linkage = np.zeros((49, 4))
    linkage[-4:, 2] = [1, 2, 6, 10]  # Squared, these are 0.7%, 2.8%, 26% and 71% of their sum.
    assert natural_count(linkage) == 4


@both
@pytest.mark.parametrize("sizes", [[80, 60], [90, 60, 40], [60] * 5])
def test_planted_groups_are_recovered_with_their_number(find, sizes):
    counts, group = planted(sizes)
    found = find(counts, None, 0)
    assert found.count == len(sizes)
    assert adjusted_rand_score(group, found.labels) == 1


@both
def test_a_sample_finds_the_same_groups_and_the_seed_decides(find, monkeypatch):
    monkeypatch.setattr(stereotypes, "MAX_CLUSTERED", 90)
    monkeypatch.setattr(communities, "MAX_CLUSTERED", 90)
    counts, group = planted([200, 200, 200])
    first, second = find(counts, None, 1), find(counts, None, 1)
    assert adjusted_rand_score(group, first.labels) == 1
    assert np.array_equal(first.labels, second.labels)
    assert np.array_equal(first.centroids.weights, second.centroids.weights)


@both
def test_a_setting_fixes_the_number(find):
    assert find(planted([60] * 5)[0], 2, 0).count == 2


@both
def test_centroids_are_unit_vectors_that_place_a_new_user(find):
    found = find(planted([90, 60, 40])[0], None, 0)
    by_tag = sp.csr_matrix((found.centroids.weights, found.centroids.keys, found.centroids.indptr)).toarray()
    assert np.linalg.norm(by_tag, axis=0) == pytest.approx(1, rel=1e-5)
    assert by_tag[[41, 45]].sum(axis=0).argmax() == found.labels[-1]


def test_a_community_of_under_five_joins_the_nearest():
    counts = csr([[5, 0, 0, 0]] * 12 + [[0, 5, 1, 0]] * 8 + [[0, 0, 1, 9]] * 3)
    assert communities_of(counts, 3, 0).labels.tolist() == [0] * 12 + [1] * 11


@both
@pytest.mark.parametrize(
    ("counts", "labels"),
    [
        (np.zeros((0, 0)), []),
        (np.zeros((2, 3)), [-1, -1]),
        ([[0, 0], [30, 1]], [-1, 0]),
        ([[1, 0], [0, 0], [0, 2]], [0, -1, 0]),
        ([[30, 30]] * 20, [0] * 20),
        ([[30, 30]] * 20 + [[30, 0]] * 1 + [[0, 0]], None),
    ],
)
def test_everybody_with_a_public_tag_has_a_group_and_nobody_else(find, counts, labels):
    found = find(csr(counts), None, 0)
    assert np.array_equal(found.labels >= 0, np.sum(counts, axis=1) > 0)
    assert labels is None or found.labels.tolist() == labels
    assert len(found.centroids.indptr) == np.shape(counts)[1] + 1
