from math import log

import numpy as np
import scipy.sparse as sp
from numpy.testing import assert_allclose

from tagwise.core.library.corpus import Corpus
from tagwise.core.numeric.matrices import unit_rows
from tagwise.core.training import weighting
from tagwise.core.training.weighting import community_item_vectors, inverse_user_frequency, tf_iuf


def csr(rows):
    return sp.csr_matrix(np.array(rows, np.float32))


def corpus_of(users, items, tags):
    count = len(users)
    columns = (np.array(column, np.int32) for column in (range(count), users, items))
    return Corpus(*columns, np.zeros(count), np.zeros(count, bool), csr(tags), 4, 10)


COUNTS = csr([[4, 2, 0, 0], [0, 0, 0, 0], [1, 0, 5, 0], [3, 3, 0, 0]])


def test_tag_frequency_divides_by_the_rows_own_largest_count():
    assert_allclose(weighting.tag_frequency(COUNTS).toarray(), [[1, 0.5, 0, 0], [0] * 4, [0.2, 0, 1, 0], [1, 1, 0, 0]])


def test_inverse_user_frequency_ignores_holes_and_takes_an_unseen_tag_as_rare():
    assert_allclose(inverse_user_frequency(COUNTS), [0, log(3 / 2), log(3), log(3)], rtol=1e-6)


def test_tf_iuf():
    weights = tf_iuf(COUNTS, inverse_user_frequency(COUNTS))
    expected = [[0, log(1.5) / 2, 0, 0], [0] * 4, [0, 0, log(3), 0], [0, log(1.5), 0, 0]]
    assert_allclose(weights.toarray(), expected, rtol=1e-6)
    assert COUNTS[0, 0] == 4


def test_unit_rows_give_cosines_over_whole_vectors():
    unit = unit_rows(csr([[3, 4, 0], [0, 5, 12], [0, 0, 0]]))
    assert_allclose((unit @ unit.T).toarray(), [[1, 20 / 65, 0], [20 / 65, 1, 0], [0, 0, 0]], rtol=1e-6)


def test_item_vectors_count_only_their_own_community():
    corpus = corpus_of(
        users=[0, 1, 0, 1, 2, 2, 3],
        items=[7, 7, 8, 9, 7, 8, 7],
        tags=[[1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 0], [1, 0, 1], [1, 0, 0], [0, 1, 0]],
    )
    vectors = community_item_vectors(corpus, np.array([0, 0, 2, -1], np.int32))
    assert list(zip(*vectors[:3], strict=True)) == [(0, 7, 0), (0, 7, 1), (0, 8, 1), (2, 7, 2)]
    assert_allclose(vectors.weight, [log(3), log(1.5) / 2, log(1.5), log(2)], rtol=1e-6)


def test_an_item_keeps_its_heaviest_tags():
    corpus = corpus_of([0, 1, 0], [0, 0, 1], [[1] * 30, [0] * 28 + [1, 1], [0] * 30])
    assert community_item_vectors(corpus, np.zeros(4, np.int32)).tag.tolist() == [*range(22), 28, 29]


def test_past_the_limit_a_community_keeps_its_most_posted_items_with_their_weights():
    corpus = corpus_of([0, 1, 0, 0], [5, 5, 6, 7], [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    vectors = community_item_vectors(corpus, np.zeros(4, np.int32), limit=2)
    assert vectors.item.tolist() == [5, 7]
    assert_allclose(vectors.weight, [log(3)] * 2, rtol=1e-6)


def test_no_public_posts_give_no_vectors():
    corpus = corpus_of([0], [0], [[1]]).where(np.array([False]))
    assert inverse_user_frequency(corpus.user_tags).tolist() == [0]
    assert [len(column) for column in community_item_vectors(corpus, np.full(4, -1, np.int32))] == [0] * 4
