"""What one training run chooses, reports and falls back to."""

from dataclasses import fields

import numpy as np
import pytest

from tagwise.core.engine import Engine
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.options import RuleOptions, TrainingOptions
from tagwise.core.tags.shipped import shipped_blend
from tagwise.core.text.folding import fold
from tagwise.core.training import fitting
from tagwise.core.training.run import train
from tagwise.sample.bookmarks import generate_sample
from tests.core.support import HEAVY, Site, learn, posts_of, suggest, tags_of, trained

SMALL = [LiteralPost(*post) for post in generate_sample(users=12).posts]


def test_the_same_data_and_seed_give_the_same_model_and_leave_the_library_alone():
    library, reports = library_of(SMALL), []
    first = train(library, TrainingOptions(seed=3), lambda stage, fraction: reports.append(fraction))
    second = train(library, TrainingOptions(seed=3))
    assert first.summary["quality"]["tags"]["weights"] == "fitted"
    for field in fields(first):
        np.testing.assert_equal(getattr(first, field.name), getattr(second, field.name), field.name)
    assert library.sizes() == library_of(SMALL).sizes()
    assert reports == sorted(reports) and 0 <= reports[0] < reports[-1] <= 1


def test_the_data_chooses_settings_that_use_all_three_granularities(engine, model):
    assert min(engine.users_by_granularity().values()) > 0
    assert 0 < model.summary["alpha"] < 1
    assert model.summary["stereotypes"] > 1 and model.summary["communities"] > 1
    assert min(model.summary["rules"].values()) > 0


def test_a_model_names_nobody_and_nothing(model):
    assert "user-0" not in str(model.summary) and "python" not in str(model.summary)
    assert all(array.dtype.kind in "biuf" and np.isfinite(array).all() for array in model.arrays.values())


def test_settings_override_the_chosen_values():
    settings = {"stereotype_from": 7, "individual_from": 77, "alpha": 0.15, "stereotypes": 2, "communities": 3}
    rules = RuleOptions(min_support=0.01, min_confidence=0.8, max_antecedent=1)
    posts = [LiteralPost(*post) for post in generate_sample(users=25).posts]
    model = train(library_of(posts), TrainingOptions(rules, **settings))
    assert {name: model.summary[name] for name in settings} == settings
    assert model.canonical.confidence.min() >= np.float32(0.8)
    assert model.canonical.posts.min() >= 0.01 * sum(bool(post.tags) and not post.private for post in posts)
    assert (model.canonical.antecedent[:, 1:] == -1).all()


@pytest.mark.parametrize("setting", [{"stereotype_from": 5000}, {"individual_from": 5}], ids=str)
def test_a_threshold_left_to_the_data_gives_way_to_one_that_is_set(setting):
    summary = learn(library_of(SMALL[:100]), **setting).summary
    assert setting.items() <= summary.items()
    assert 0 < summary["stereotype_from"] < summary["individual_from"]


def test_with_too_little_data_built_in_weights_serve_and_a_note_says_so():
    engine = trained(posts_of("a", "rye,bread", "rye,bread", "jazz"))
    summary = engine.model.summary
    assert [summary["quality"][what]["weights"] for what in ("tags", "items")] == ["built-in", "built-in"]
    assert len(summary["notes"]) == 2 and all("Too few" in note for note in summary["notes"])
    assert tags_of(suggest(engine, "a", tags=["rye"]))[0] == "bread"


def test_a_clearly_worse_fit_gives_way_to_built_in_weights_and_a_note_says_so(monkeypatch):
    backwards = shipped_blend()._replace(output=-shipped_blend().output)
    monkeypatch.setattr(fitting, "fit_probabilities", lambda *_: backwards)
    engine = trained(SMALL)
    quality = engine.model.summary["quality"]["tags"]
    assert quality["weights"] == "built-in" and quality["fitted"] < quality["built_in"]
    assert any("tags" in note and "worse" in note for note in engine.model.summary["notes"])
    post = next(post for post in SMALL if post.user == HEAVY and len(post.tags) > 2)
    assert set(tags_of(suggest(engine, HEAVY, item=post.item))) & set(post.tags)


@pytest.fixture(scope="module")
def outcomes(history, learned):
    """The score of each of the top five for posts that the model has not seen, and whether it was used."""
    site, found = Site(history[0]), {"new form": [], "one tag chosen": []}
    engine = Engine(site.library, learned)
    for post in history[1]:
        for moment, chosen in zip(found, ([], post.tags[:1]), strict=True) if post.tags else ():
            answer = suggest(engine, post.user, at=post.time, item=post.item, title=post.title, tags=chosen)
            found[moment] += [(entry["score"], fold(entry["tag"]) in map(fold, post.tags)) for entry in answer["tags"]]
        site.write(post)
    return found


@pytest.mark.parametrize("moment", ["new form", "one tag chosen"])
def test_scores_are_calibrated_probabilities(outcomes, moment):
    scores, used = np.array(outcomes[moment]).T
    error = np.abs(np.bincount((scores * 10).astype(int), scores - used)).sum() / len(scores)
    assert len(scores) > 2000
    assert error < 0.05
    assert used[scores > 0.5].mean() > 0.5 > used[scores <= 0.5].mean()
