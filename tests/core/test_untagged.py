"""Posts without tags say nothing about tags, and neither does a date in the future."""

import pytest

from tagwise.core.engine import Engine
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.served import ServedModel
from tagwise.core.training.choices import Choices
from tests.core.support import DAY, NOW, Site, learn, posts_of, suggest, tags_of, untrained, with_built_in_weights
from tests.core.test_voices import crowd

ASKED = "python-1"


def answers(engine):
    return [
        suggest(engine, user, n=10, strategy=strategy, **query)["tags"]
        for user in ("u0", "u1", "nobody")
        for strategy in ("blend", "rules")
        for query in ({"item": ASKED}, {"title": "On python"}, {"tags": ["bread"]}, {})
    ]


def backlog(users, private):
    return [
        LiteralPost(user, f"{user}-later-{n}", [], NOW - n, private, f"On python {n}")
        for user in users
        for n in range(100)
    ]


@pytest.mark.parametrize("with_model", [False, True])
def test_untagged_posts_move_no_score(with_model):
    site = Site(crowd())
    engine = Engine(site.library, learn(site.library) if with_model else ServedModel.none())
    before = answers(engine)
    on_item = [LiteralPost(f"reader-{n}", ASKED, [], NOW) for n in range(60)]
    for post in backlog(["u0"], True) + backlog(["u1", "u4"], False) + on_item:
        site.write(post)
    assert answers(engine) == answers(Engine(site.rebuilt(), engine.model)) == before


def test_a_training_learns_the_same_of_tags_with_a_backlog():
    libraries = library_of(crowd()), library_of(crowd() + backlog(["u0"], True) + backlog(["u4"], False))
    models = [with_built_in_weights(learn(library, **Choices()._asdict())) for library in libraries]
    for before, after in zip(*map(answers, map(Engine, libraries, models)), strict=True):
        assert {row["tag"]: row["score"] for row in after} == pytest.approx(
            {row["tag"]: row["score"] for row in before}, abs=0.01
        )


@pytest.mark.parametrize("days", [1, 3650])
@pytest.mark.parametrize("strategy", ["blend", "rules"])
def test_posts_dated_in_the_future_do_not_bury_todays(strategy, days):
    today = [post._replace(time=NOW - 60) for post in posts_of("a", *["now"] * 50)]
    ahead = [post._replace(time=NOW + days * DAY) for post in posts_of("a", *["later"] * 64, start=50)]
    assert tags_of(suggest(untrained(today + ahead), "a", strategy=strategy)) == ["now", "later"]
