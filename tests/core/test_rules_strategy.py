"""The first paper's method: rules at the user's granularity, then coarser ones, then recent and popular tags."""

import pytest

from tagwise.core.engine import Engine
from tagwise.core.library.literal import LiteralPost
from tests.core.support import Site, learn, posts_of, scores_of, suggest, tags_of

# "java" goes with "jvm" for coders and with "travel" for travellers. One coder also writes "work" beside it.
CODERS = [post for n in range(5) for post in posts_of(f"coder{n}", *["java,jvm"] * 4, *["code"] * 20)]
TRAVELLERS = [post for n in range(5) for post in posts_of(f"walker{n}", *["java,travel"] * 6, *["hiking"] * 22)]
HEAVY = posts_of("heavy", *["java,work"] * 3, "java", *["code"] * 60, "latest")
LIGHT = posts_of("light", "code", "code", "own")
POSTS = CODERS + TRAVELLERS + HEAVY + LIGHT


@pytest.fixture(scope="module")
def planted():
    return learn(Site(POSTS).library, stereotypes=2, stereotype_from=10, individual_from=50)


@pytest.fixture
def site():
    return Site(POSTS)


@pytest.fixture
def engine(site, planted):
    return Engine(site.library, planted)


def ruled(engine, user, **query):
    return suggest(engine, user, **{"tags": ["java"], "strategy": "rules", "n": 10, **query})


def sources(answer):
    return [entry["reason"].get("granularity", entry["reason"]["kind"]) for entry in answer["tags"]]


def test_answers_back_off_from_own_rules_to_popular_tags(engine):
    answer = ruled(engine, "heavy")
    assert tags_of(answer) == ["work", "jvm", "travel", "latest", "code", "hiking", "own"]
    assert sources(answer)[:3] == ["individual", "stereotype", "canonical"]
    assert sources(answer)[5:] == ["popular", "popular"]
    assert scores_of(answer)[:3] == pytest.approx([3 / 4, 20 / 24, 30 / 54], abs=1e-6)
    assert "75%" in answer["tags"][0]["reason"]["text"] and "“java”" in answer["tags"][0]["reason"]["text"]


@pytest.mark.parametrize(
    ("user", "granularity", "first"),
    [
        ("nobody", "canonical", "travel"),
        ("light", "canonical", "travel"),
        ("coder0", "stereotype", "jvm"),
        ("walker0", "stereotype", "travel"),
        ("heavy", "individual", "work"),
    ],
)
def test_the_tag_count_picks_whose_rules_fire(engine, user, granularity, first):
    answer = ruled(engine, user)
    assert (answer["granularity"], sources(answer)[0], tags_of(answer)[0]) == (granularity, granularity, first)
    assert suggest(engine, user)["granularity"] == granularity


def test_users_are_counted_by_granularity(engine):
    assert engine.users_by_granularity() == {"canonical": 1, "stereotype": 10, "individual": 1}


def test_a_newcomer_rises_through_the_levels_without_retraining(site, engine):
    levels = []
    for n in range(50):
        site.write(LiteralPost("newcomer", f"page {n}", ["code"], float(n), private=True))
        levels.append(ruled(engine, "newcomer")["granularity"])
    assert levels == ["canonical"] * 9 + ["stereotype"] * 40 + ["individual"]
    answer = ruled(engine, "newcomer")
    assert (tags_of(answer)[0], sources(answer)[0]) == ("jvm", "stereotype")


def test_an_answer_is_not_empty_when_no_rule_fires(engine):
    assert tags_of(ruled(engine, "light", tags=["unheard of"], n=3)) == ["own", "code", "hiking"]
    assert tags_of(ruled(engine, "nobody", tags=[], n=2)) == ["code", "hiking"]


def test_a_rule_with_two_tags_needs_both():
    site = Site(posts_of("a", *["java,travel,bali"] * 3, *["java,jvm"] * 5, *["travel,maps"] * 5))
    engine = Engine(site.library, learn(site.library))
    assert tags_of(ruled(engine, "nobody", n=1)) == ["jvm"]
    [entry] = ruled(engine, "nobody", tags=["Travel", "java"], n=1)["tags"]
    assert (entry["tag"], entry["score"]) == ("bali", 1)
    assert "“Travel”" in entry["reason"]["text"] and "“java”" in entry["reason"]["text"]


def test_a_rule_fires_among_many_chosen_tags():
    fillers = [f"filler{n}" for n in range(12)]
    site = Site(posts_of("a", *fillers, *["rye,bread"] * 3))
    answer = ruled(Engine(site.library, learn(site.library)), "nobody", tags=[*fillers, "rye"])
    assert (tags_of(answer), sources(answer)) == (["bread"], ["canonical"])


def test_the_blend_recovers_the_planted_rules_too(engine):
    for user, planted_tag, rival in (
        ("coder0", "jvm", "travel"),
        ("walker0", "travel", "jvm"),
        ("heavy", "work", "travel"),
    ):
        tags = tags_of(suggest(engine, user, tags=["java"], n=10))
        assert tags.index(planted_tag) < tags.index(rival)
