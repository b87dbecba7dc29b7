from random import Random

import numpy as np
import pytest

from scripts.fit_new_tags import PENALTY, logistic_regression
from tagwise.core.engine import Engine
from tagwise.core.library.lexicon import skeleton_code
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.library.vocabulary import Curation
from tagwise.core.model.served import ServedModel
from tagwise.core.tags.contentless import contentless_tags
from tagwise.core.tags.new.phrases import phrases_of
from tagwise.core.tags.new.style import style_of
from tagwise.core.tags.queries import TagQuery
from tagwise.core.text.passages import Page

TITLE = "Kombucha and sourdough starters"


def library_with(*tags, user="me", title=None):
    return library_of([LiteralPost(user, f"i{n}", [tag], n, True, title) for n, tag in enumerate(tags)])


def new_tags(library, title=TITLE, **query):
    answer = Engine(library, ServedModel()).suggest_tags(TagQuery("me", 9, title=title, n=20, new_tags=True, **query))
    assert [row["score"] for row in answer["tags"]] == sorted((row["score"] for row in answer["tags"]), reverse=True)
    return {row["tag"]: row for row in answer["tags"] if row.get("new")}


def test_an_empty_library_gets_the_page_s_subject_only_when_it_asks():
    found = new_tags(library_with(), "Getting started with Kubernetes")
    assert next(iter(found)) == "kubernetes"
    assert found["kubernetes"]["reason"] == {"kind": "new", "text": "The title says “Kubernetes”"}
    assert Engine(library_with(), ServedModel()).suggest_tags(TagQuery("me", 9, title=TITLE))["tags"] == []


def test_phrases_stop_at_punctuation_and_function_words():
    page = Page(
        "Node.js &amp; C++20: the state of real-time audio", "https://www.example.org/a/webrtc?x=y", "ゲームの設計"
    )
    assert {" ".join(phrase.words) for phrase in phrases_of(page)} == {
        *("Node.js", "C++", "state", "real", "real time", "real time audio", "time", "time audio", "audio"),
        *("ゲーム", "設計", "webrtc", "example"),
    }


@pytest.mark.parametrize(
    ("tags", "spelled"),
    [
        ("", "ios-game-design"),
        ("rust,web_dev,to_read,sci-fi", "ios_game_design"),
        ("home cooking,rust", "ios game design"),
        ("Home Cooking,Rust,Travel", "iOS Game Design"),
        ("Home cooking,Rust,Travel", "iOS game design"),
        ("HomeCooking,Rust,Travel", "iOSGameDesign"),
        ("#rust,#home-cooking", "#ios-game-design"),
        (",".join("abcdefghijkl"), "iosgamedesign"),
    ],
)
def test_a_new_tag_is_spelled_as_the_user_spells(tags, spelled):
    style = style_of(tags.split(",") if tags else [])
    assert style.spell(["iOS", "Game", "design"]) == spelled
    assert style.spell(["iOS", "Game", "design"], spaces=False) == spelled.replace(" ", "-")


def test_an_answer_takes_the_user_s_case():
    assert "Kombucha" in new_tags(library_with("Travel", "Home Cooking", "Rust"))


@pytest.mark.parametrize(
    ("tag", "title"),
    [
        ("Kombuchas", "Kombucha"),
        ("#kombucha", "Kombucha"),
        ("kom-bucha", "Kombucha"),
        ("bake", "Baking"),
        ("a/go", "Go"),
    ],
)
def test_a_variant_of_a_tag_is_never_new_unless_the_tag_is_someone_else_s_secret(tag, title):
    assert new_tags(library_with(tag), title) == {}
    assert new_tags(library_with(tag, user="al"), title) == new_tags(library_with(), title) != {}


def test_new_tags_obey_the_request_and_the_site():
    library = library_with("travel")
    assert {"kombucha", "sourdough"} <= {word for tag in new_tags(library) for word in tag.split("-")}
    for limit in {"deny": ["Kombucha"]}, {"tags": ["kombuchas"]}, {"prefix": "sour"}:
        assert "kombucha" not in new_tags(library, **limit) != {}
    for limit in {"own_only": True}, {"allow": ["travel"]}, {"min_score": 0.99}, {"strategy": "rules"}:
        assert new_tags(library, **limit) == {}
    library.vocabulary.curate(Curation(blocked=frozenset([skeleton_code("kombucha")])))
    assert "kombucha" not in new_tags(library) != {}
    library.vocabulary.curate(Curation(closed=True))
    assert new_tags(library) == {}


def test_a_word_that_the_user_keeps_passing_over_scores_less():
    found = new_tags(library_with(*["travel"] * 60, title="Acme"), "Acme, Kombucha")
    assert found["kombucha"]["score"] > 2 * found.get("acme", {"score": 0})["score"]


def test_the_fit_reaches_the_least_of_its_loss():
    random = np.random.default_rng(0)
    features = random.normal(size=(4000, 3))
    right = random.random(4000) < 1 / (1 + np.exp(-features @ [1, -2, 0]))
    weights = logistic_regression(features, right)
    assert weights == pytest.approx([1, -2, 0], abs=0.15)
    slope = features.T @ (1 / (1 + np.exp(-features @ weights)) - right) + PENALTY * weights
    assert slope == pytest.approx([0, 0, 0], abs=0.01)


def test_tags_that_do_not_depend_on_the_page_say_nothing_of_content():
    random, posts = Random(0), []
    topics = {"food": "soup pasta oven sauce curry", "code": "django flask rust typing kernel"}
    for n in range(200):
        topic = "food" if n % 3 else "code"
        tags = [topic, "everything", "weekly", *["old-service"] * (n < 120), *["toread"] * (n % 50 == 0)]
        title = " ".join([*random.sample(topics[topic].split(), 2), "weekly", "corba" if n < 120 else "wasm"])
        tags += ["maybe"] * (random.random() < 0.5)
        posts.append(LiteralPost("me", f"i{n}", tags, n, True, title))
    assert sorted(contentless_tags(library_of(posts), 0)) == ["everything", "maybe", "old-service", "toread"]
    assert contentless_tags(library_of(posts[:5]), 0) == ["toread"]
    assert contentless_tags(library_of(posts), -1) == []
