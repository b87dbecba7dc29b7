"""Patterns planted in generated posts are recovered, and each paper's signal counts in default answers."""

from dataclasses import replace
from random import Random

import pytest

from tagwise.core.engine import Engine
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.served import ServedModel
from tagwise.core.model_format import open_model
from tagwise.core.training.run import train
from tests.core.support import DAY, items_of, learn, recommend, suggest, tags_of

TOPICS = "baking", "jazz", "sailing"


def reading(random, user, topic, size, start):
    pages = random.sample(range(60), size)
    return [
        LiteralPost(user, f"{topic}-{page}", [topic, f"{topic} {page % 5}"], (start + day) * DAY)
        for day, page in enumerate(pages)
    ]


@pytest.fixture(scope="module")
def planted():
    """Each topic has twelve loyal readers. Drifters read one topic, and much later somewhat less of the next."""
    random = Random(0)
    posts = [post for topic in TOPICS for n in range(12) for post in reading(random, f"{topic}{n}", topic, 24, 300)]
    for n, topic in enumerate(TOPICS):
        posts += reading(random, f"to {topic}", TOPICS[n - 1], 14, 0) + reading(random, f"to {topic}", topic, 10, 314)
    library = library_of(posts)
    model = train(library)
    return model, Engine(library, open_model(model))


def share_on(topic, answer):
    return sum(item.startswith(topic) for item in items_of(answer)) / len(answer["items"])


@pytest.mark.parametrize("kind", ["stereotype", "community"])
def test_each_topics_readers_form_one_group(planted, kind):
    model, engine = planted
    group = dict(zip(engine.library.users.many(model.groups.user), getattr(model.groups, kind).tolist(), strict=True))
    found = [{group[f"{topic}{n}"] for n in range(12)} for topic in TOPICS]
    assert list(map(len, found)) == [1, 1, 1] and len(set().union(*found)) == 3


@pytest.mark.parametrize("strategy", ["blend", "recency"])
def test_readers_get_their_own_topic(planted, strategy):
    for topic in TOPICS:
        assert share_on(topic, recommend(planted[1], f"{topic}0", n=20, strategy=strategy)) == 1


@pytest.mark.parametrize("topic", TOPICS)
def test_default_answers_follow_a_drifting_interest(planted, topic):
    assert share_on(topic, recommend(planted[1], f"to {topic}", n=10)) >= 0.8
    assert tags_of(suggest(planted[1], f"to {topic}", at=325 * DAY))[0] == topic


def test_the_recency_strategy_follows_a_drift_only_with_recency(planted):
    engine = Engine(planted[1].library, learn(planted[1].library, communities=1, alpha=0.5))

    def share(alpha):
        answers = {t: recommend(engine, f"to {t}", n=20, strategy="recency", alpha=alpha) for t in TOPICS}
        return sum(share_on(topic, answer) for topic, answer in answers.items()) / len(TOPICS)

    assert share(0.5) == 1 and share(1.0) < 0.7


def changed(engine, ask, **without):
    """For how many of thirty users the ranking differs once a part of the model is gone."""
    other = Engine(engine.library, replace(engine.model, **without))
    return sum(ask(engine, f"user-{n:03}") != ask(other, f"user-{n:03}") for n in range(1, 31))


def default_tags(engine, user):
    return tags_of(suggest(engine, user, tags=["python"]))


def default_items(engine, user):
    return items_of(recommend(engine, user, n=20))


@pytest.mark.parametrize("ask", [default_tags, default_items])
def test_removing_the_rules_changes_default_answers(engine, ask):
    assert changed(engine, ask, rulebooks=ServedModel.none().rulebooks) >= 5


@pytest.mark.parametrize("level", range(3))
def test_the_rules_of_each_granularity_count_in_default_tags(engine, level):
    books = list(engine.model.rulebooks)
    books[level] = ServedModel.none().rulebooks[level]
    levels = {"stereotype_from": 1, "individual_from": 10**6 if level < 2 else 2}
    assert changed(Engine(engine.library, replace(engine.model, **levels)), default_tags, rulebooks=tuple(books))


@pytest.mark.parametrize("without", [{"communities": ()}, {"alpha": 1.0}], ids=["Eq. 11", "its recency term"])
def test_removing_the_recency_score_changes_default_items(engine, without):
    assert changed(engine, default_items, **without) >= 5
