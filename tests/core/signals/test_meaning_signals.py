"""The signals that read vectors, on vectors that are written out by hand."""

import numpy as np
import pytest

from tagwise.core.blend.board import values_of
from tagwise.core.engine import Engine
from tagwise.core.library.meanings import await_vectors
from tagwise.core.library.vectors import POST, TAG
from tagwise.core.model.served import ServedModel
from tagwise.core.tags.answers import case_for
from tagwise.core.tags.queries import TagQuery
from tagwise.core.text.embeddings import SPREAD, Embeddings, cosines, likeliest, quantised, signs_of
from tests.core.signals.support import site, tag_columns

# Rows of a Hadamard matrix: of one length, at right angles, and exact in eight bits.
EAST, NORTH, UP = (np.array([(-1) ** (row & at).bit_count() for at in range(64)], np.float32) for row in (1, 2, 4))


def roughly(**values):
    """Eight bits round a vector."""
    return pytest.approx(values, rel=0.05)


def meant(*posts, names=None, spread=SPREAD):
    """Each post is (user, tags, direction). Each has an opposite with a tag of its own, so that their mean is zero."""
    rows = [(user, tags, vector) for user, tags, way in posts for tags, vector in ((tags, way), ("opposite", -way))]
    library = site(*((user, f"i{n}", tags, n, False, f"Title{'x' * n}") for n, (user, tags, _) in enumerate(rows)))
    vectors = await_vectors(library, 64, spread)
    given = {library.lexicon.find(name): way for name, way in (names or {}).items()}
    for kind, ways in (POST, dict(enumerate(vector for *_, vector in rows))), (TAG, given):
        values = np.array([quantised(way) for way in ways.values()], np.int8).reshape(-1, 64)
        vectors.supply(vectors.waiting(kind, list(ways)), np.ones(len(ways), np.int64), values)
    return library


def columns(library, user, direction):
    found = tag_columns(library, user, vector=quantised(direction))
    return {name: {tag: x for tag, x in column.items() if tag != "opposite"} for name, column in found.items()}


def test_the_nearest_posts_vote_with_their_cosine_cubed():
    found = columns(meant(("me", "a c", EAST), ("me", "b c", NORTH)), "me", 4 * EAST + 3 * NORTH)
    total = 0.8**3 + 0.6**3 + 0.02
    assert found["meant_share"] == roughly(a=0.8**3 / total, b=0.6**3 / total, c=1 - 0.02 / total)
    assert found["meant_best"] == roughly(a=0.64, b=0.36, c=0.64)
    assert found["near_share"] == {}


def test_one_account_supplies_at_most_two_public_neighbours():
    found = columns(meant(*[("mal", "spam", EAST)] * 9, ("al", "a", EAST)), "me", EAST)
    assert found["near_share"] == roughly(spam=2 / 3.02, a=1 / 3.02)
    assert found["meant_share"] == {}


def test_a_centroid_is_the_mean_of_a_tag_s_posts():
    found = columns(meant(("me", "a c", EAST), ("me", "b c", NORTH)), "me", 4 * EAST + 3 * NORTH)
    assert found["centroid"] == roughly(a=0.64, b=0.36, c=1.4**2 / 2)
    assert found["centroid_lead"]["c"] == 1
    assert found["centroid_lead"]["a"] == pytest.approx(np.exp(10 * (0.8 - 1.4 / 2**0.5)), rel=0.1)


def test_a_tag_s_name_counts_where_its_posts_do_not():
    library = meant(("me", "a b", UP), names={"a": EAST, "b": NORTH})
    assert columns(library, "me", 4 * EAST + 3 * NORTH)["name_cosine"] == roughly(a=0.64, b=0.36)


def test_the_probe_is_ridge_regression_and_discounts_repeats():
    found = columns(meant(("me", "a", EAST), ("me", "a", EAST), ("me", "b", NORTH)), "me", 4 * EAST + 3 * NORTH)
    # The kernel is (c + c²) / 2, and a post's own entry has 1 for its words and 1 for the penalty besides.
    assert found["probe"] == roughly(a=2 * 0.72 / (3 + 1), b=0.48 / 3)


def test_an_encoder_with_wider_cosines_has_them_narrowed():
    found = columns(meant(("me", "a", EAST), spread=2 * SPREAD), "me", 4 * EAST + 3 * NORTH)
    assert found["meant_best"] == roughly(a=np.tanh(np.arctanh(0.8) / 2) ** 2)


def test_what_all_posts_share_counts_for_little():
    library = site(*(("me", f"i{n}", tag, n, False, "x" * (n + 1)) for n, tag in enumerate("ab" * 50)))
    vectors = await_vectors(library, 64, SPREAD)
    values = np.array([quantised(3 * UP + way) for way in (EAST, NORTH) * 50])
    vectors.supply(vectors.waiting(POST, range(100)), np.ones(100, np.int64), values)
    assert list(columns(library, "me", 3 * UP + EAST)["centroid"]) == ["a"]


def test_a_reason_names_the_nearest_post():
    engine = Engine(meant(("me", "a", EAST), ("me", "b", NORTH), ("al", "c", UP)), ServedModel())
    for direction, tag, text in (NORTH, "b", "You used it on “Titlexx”"), (UP, "c", "Someone used it on “Titlexxxx”"):
        answer = engine.suggest_tags(TagQuery("me", 1e9, vector=quantised(direction), allow=[tag]))["tags"]
        assert answer[0]["reason"]["text"] == text


def test_the_prefilter_and_cosines_agree_with_numpy():
    random = np.random.default_rng(0)
    values = np.array([quantised(row) for row in random.normal(size=(300, 100)).astype(np.float32)])
    embeddings, rows = Embeddings(values, signs_of(values), 1.0), random.integers(-2, 300, 500).astype(np.int32)
    differences = np.where(rows < 0, 999, ((values[rows] > 0) != (values[0] > 0)).sum(1))
    for n in 1, 40, 600:
        expected = [at for at in np.argsort(differences, kind="stable")[:n].tolist() if rows[at] >= 0]
        assert likeliest(embeddings, rows, signs_of(values[0]), n).tolist() == sorted(expected)
    units = values / np.linalg.norm(values.astype(float), axis=1, keepdims=True)
    assert cosines(embeddings, rows, values[0]) == pytest.approx((units[rows] @ units[0]) * (rows >= 0), abs=0.01)


def test_the_latest_posts_count_as_far_as_they_are_on_the_same_subject():
    library = meant(("me", "a", EAST), ("me", "b", NORTH))
    found = tag_columns(library, "me", at=1802, vector=quantised(4 * EAST + 3 * NORTH))
    lately, session = 0.64 / 4 + 0.36 / 2 + 0.02, 0.8 / 2 + 0.6 / 2 + 0.1
    assert found["thread_lately"] == roughly(a=0.16 / lately, b=0.18 / lately)
    assert found["thread_session"] == roughly(a=0.4 / session, b=0.3 / session)


@pytest.mark.parametrize("seed", range(3))
def test_every_candidates_evidence_is_finite_and_not_negative(seed):
    """Many posts share a title and a vector, as an item's savers do. A NaN would drop its tag from the shortlist."""
    random = np.random.default_rng(seed)
    titles = [f"Word{page} thing{page} common{page % 3}" for page in range(150)]
    pages = np.append(np.repeat(np.arange(20), 30), random.integers(20, 150, 400))
    library = site(
        *((f"u{n % 97}", f"i{n}", f"t{page} t{n % 7}", n, False, titles[page]) for n, page in enumerate(pages))
    )
    ways = np.array([quantised(way) for way in random.standard_normal((150, 64), np.float32)])
    vectors = await_vectors(library, 64, SPREAD)
    vectors.supply(vectors.waiting(POST, range(len(pages))), pages.astype(np.int64), ways[pages])
    ranker = Engine(library, ServedModel()).tags
    for page in range(40):
        case = case_for(library, TagQuery("u1", 1e3, title=titles[page], vector=ways[page]))
        ranker.rank(case, 5)
        evidence = values_of(ranker._gatherer.board)
        assert np.isfinite(evidence).all() and evidence.min() >= 0


def test_kindred_names():
    library = meant(("a", "cue near far", UP), names={"cue": EAST, "near": EAST, "far": -EAST, "opposite": -EAST})
    columns = tag_columns(library, "me", tags=["cue"])
    # The four names' mean is zero, so the cosines with the chosen tag's are 1 and -1.
    assert (
        columns["kindred_name"]["near"] == pytest.approx(1, abs=0.01) and columns["kindred_name"].get("far", 0) < 0.01
    )
