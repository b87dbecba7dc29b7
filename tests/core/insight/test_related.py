from math import log
from random import Random

import pytest

from tagwise.core.engine import Engine
from tagwise.core.insight import related
from tagwise.core.insight.related import related_tags
from tagwise.core.model.served import ServedModel
from tagwise.core.text.folding import fold
from tests.core.support import TAGS, Site, change_at_random, posts_of, scores_of, tags_of, untrained


def test_a_universal_tag_comes_after_a_specific_one_that_is_rarer_beside_it():
    posts = posts_of("a", *["python,toread"] * 6, *["python,toread,flask"] * 3, *["bread,toread"] * 40, *["jazz"] * 5)
    answer = related_tags(untrained(posts), "PYTHON")
    assert (answer["posts"], tags_of(answer)) == (9, ["flask", "toread"])
    assert scores_of(answer) == pytest.approx([1 / 3, log(55 / 49) / log(55 / 9)], abs=1e-6)
    assert answer["tags"][0]["reason"]["text"] == "On 33% of posts tagged “python”, and 6% of all"
    assert tags_of(related_tags(untrained(posts), "python", n=1)) == ["flask"]


def test_a_tag_that_is_rarer_beside_it_than_elsewhere_is_not_related():
    engine = untrained(posts_of("a", "python,news", *["python"] * 9, *["news"] * 10))
    assert related_tags(engine, "python") == {"posts": 10, "sampled": None, "tags": []}


def test_a_private_library_answers_its_owner_alone():
    engine = untrained(posts_of("a", "rye,Bread", "rye,Bread", "jazz", private=True) + posts_of("b", "x"))
    assert tags_of(related_tags(engine, "rye", "a")) == ["Bread"]
    for asker in None, "b", "nobody":
        assert related_tags(engine, "rye", asker) == related_tags(engine, "unheard of", asker)


def expected_scores(posts, tag, user):
    seen = [set(map(fold, post.tags)) for post in posts if not post.private or post.user == user]
    beside, total = [tags for tags in seen if tag in tags], len(seen) + 1
    scores = {}
    for other in set().union(*beside) - {tag}:
        share = sum(other in tags for tags in beside) / len(beside)
        scores[other] = share * log(share * total / sum(other in tags for tags in seen)) / log(total / len(beside))
    return {other: score for other, score in scores.items() if score > 1e-6}


@pytest.mark.parametrize("seed", range(3))
def test_scores_follow_live_changes(seed):
    site, random = Site(), Random(seed)
    engine = Engine(site.library, ServedModel.none())
    for _ in range(4):
        change_at_random(site, random, 40)
        for tag in TAGS[:14]:
            user = random.choice([None, "u0", "u1"])
            found = {fold(entry["tag"]): entry["score"] for entry in related_tags(engine, tag, user, 100)["tags"]}
            assert found == pytest.approx(expected_scores(site.posts.values(), fold(tag), user), abs=2e-6)


def test_shares_are_exact_when_habits_have_changed():
    posts = posts_of("a", *["jazz"] * 3000, *["python"] * 3000, *["python,flask"] * 1000)
    answer = related_tags(untrained(posts), "python")
    assert answer["sampled"] is None
    assert answer["tags"][0]["reason"]["text"].startswith("On 25% of posts")


def test_a_sample_is_drawn_from_all_posts_and_says_so(monkeypatch):
    monkeypatch.setattr(related, "SAMPLE", 400)
    posts = posts_of("a", *["jazz"] * 900, *["python"] * 900, *["python,flask"] * 300)
    answer = related_tags(untrained(posts), "python")
    assert (answer["posts"], answer["sampled"]) == (1200, 400)
    assert scores_of(answer) == pytest.approx([0.25], abs=0.06)
    assert "of a random 400 posts" in answer["tags"][0]["reason"]["text"]
