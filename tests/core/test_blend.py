"""The tag blend beyond the posts that it was fitted on."""

import numpy as np
import pytest

from tagwise.core.blend.layout import Layout
from tagwise.core.blend.network import Scoring
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.engine import Engine
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.served import ServedModel
from tagwise.core.tags.shipped import WEIGHTS, shipped_blend
from tagwise.core.tags.signals import LAYOUT
from tests.core.support import DAY, HEAVY, MIDDLING, NOW, suggest, untrained


@pytest.fixture(params=["shipped", "fitted"])
def served(request, learned):
    assert learned.summary["quality"]["tags"]["weights"] == "fitted"
    return learned if request.param == "fitted" else ServedModel.none()


def scores(engine, user, **query):
    return {entry["tag"]: entry["score"] for entry in suggest(engine, user, **query)["tags"]}


def random_evidence(random):
    shape = 500, LAYOUT.width
    return (random.lognormal(-2, 2, shape) * (random.random(shape) < 0.4)).astype(np.float32)


def test_more_evidence_never_lowers_a_score(served):
    random, blend = np.random.default_rng(0), Engine(library_of([]), served).tags.blend
    evidence = random_evidence(random)
    before = Scoring(evidence, LAYOUT, blend).outputs
    for column in np.flatnonzero(LAYOUT.rising):
        more = evidence.copy()
        more[:, column] += random.lognormal(-2, 2, len(more))
        assert (Scoring(more, LAYOUT, blend).outputs - before).min() > -1e-3, LAYOUT.names[column]
    assert (Scoring(evidence + LAYOUT.rising, LAYOUT, blend).outputs > before).mean() > 0.9


@pytest.mark.parametrize("user", [HEAVY, MIDDLING])
@pytest.mark.parametrize("title", ["Kombucha brewing at home", "Restoring a cast iron lathe"])
def test_a_title_that_was_just_saved_gets_its_new_tags(bookmarks, served, user, title):
    saved = LiteralPost(user, "https://example.net/1", ["zymurgy", "scoby"], NOW, title=title)
    found = scores(Engine(library_of([*bookmarks, saved]), served), user, title=title, at=NOW + DAY)
    assert set(list(found)[:2]) == {"zymurgy", "scoby"}


@pytest.mark.parametrize("user", [HEAVY, MIDDLING, "newcomer"])
@pytest.mark.parametrize("title", ["Kombucha brewing at home", "Falconry gloves of the world", "Zxqv wrtp plmk"])
def test_a_page_unlike_anything_known_gets_low_scores(bookmarks, served, user, title):
    assert max(scores(Engine(library_of(bookmarks), served), user, title=title).values()) < 0.4


def test_a_newcomer_is_offered_what_all_savers_wrote(bookmarks, served):
    savers = [LiteralPost(f"user-{n:03}", "https://example.net/tune", ["shanty"], NOW) for n in range(1, 18)]
    engine = Engine(library_of(bookmarks + savers), served)
    assert scores(engine, "newcomer", item="https://example.net/tune")["shanty"] > 0.5


def test_a_young_library_gets_scores_to_act_on():
    titles = {"bread": "Sourdough starter", "linux": "Kernel modules", "birds": "Heron migration"}
    posts = [
        LiteralPost("me", f"{tag}{n}", [tag], NOW - n * DAY, True, f"{title} {word}")
        for n, word in enumerate(["guide", "notes", "history", "questions"])
        for tag, title in titles.items()
    ]
    found = scores(untrained(posts), "me", title="Feeding a sourdough starter", at=NOW + DAY)
    assert found.pop("bread") > 0.5 > 2 * max(found.values())


def test_the_shipped_file_holds_weights_and_column_names_alone():
    with np.load(WEIGHTS, allow_pickle=False) as arrays:
        assert [name for name in arrays if arrays[name].dtype != np.float32] == ["columns"]
        assert set(arrays["columns"].tobytes().decode().split()) <= set(LAYOUT.inputs)


def test_a_blend_finds_its_columns_by_name_and_ignores_new_ones():
    evidence = random_evidence(np.random.default_rng(1))
    other = Layout([Signal([Column("new", 1), *LAYOUT.columns[::-1]], gather=print)])
    moved = np.column_stack((evidence[:, 0] + 1, evidence[:, ::-1]))
    expected = Scoring(evidence, LAYOUT, shipped_blend()).outputs
    np.testing.assert_allclose(Scoring(moved, other, shipped_blend().for_layout(other)).outputs, expected, atol=1e-3)
