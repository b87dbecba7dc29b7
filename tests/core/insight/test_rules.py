import pytest

from tagwise.core.engine import Engine
from tagwise.core.insight.rules import list_rules
from tagwise.core.library.literal import library_of
from tagwise.core.text.folding import fold
from tests.core.support import HEAVY, delete, posts_of, trained, untrained


def all_rules(engine, granularity="canonical", n=97, **query):
    rules, offset = [], 0
    while offset is not None:
        page = list_rules(engine, granularity, n=n, offset=offset, **query)
        rules, offset = rules + page["rules"], page["next"]
    return [([*map(fold, rule["antecedent"])], fold(rule["consequent"]), rule["posts"]) for rule in rules]


@pytest.mark.parametrize("tag", [None, "python"])
@pytest.mark.parametrize("granularity", ["canonical", "stereotype", "individual"])
def test_pages_hold_exactly_the_models_rules_by_falling_support(engine, model, bookmarks, granularity, tag):
    name = next(post.user for post in bookmarks if "python" in post.tags and post.user < "user-020")
    user, table, names = engine.library.users.find(name), getattr(model, granularity), engine.library.lexicon.tags
    stereotype = model.groups.stereotype[model.groups.user == user].item()
    scope = {"canonical": 0, "stereotype": stereotype, "individual": user}[granularity]
    rows = sorted(zip(*table, strict=True), key=lambda row: (-row[3], -row[4]))
    expected = [
        (sorted(names.many(a[a >= 0])), names.name(c), posts) for owner, a, c, posts, _ in rows if owner == scope
    ]
    expected = [rule for rule in expected if tag in (None, *rule[0], rule[1])]
    assert expected
    found = all_rules(engine, granularity, user=name, tag=tag)
    assert sorted(found) == sorted(expected)
    assert [posts for *_, posts in found] == [posts for *_, posts in expected]


def test_a_stereotype_can_be_asked_for_by_number(engine, model):
    own = list_rules(engine, "stereotype", HEAVY)
    assert own["stereotypes"] == model.summary["stereotypes"]
    assert list_rules(engine, "stereotype", HEAVY, own["stereotype"]) == own
    assert list_rules(engine, "stereotype", stereotype=own["stereotypes"])["rules"] == []


def test_a_rule_goes_with_the_last_post_of_one_of_its_tags(engine):
    assert "python" in str(all_rules(engine))
    delete(engine.library, lambda user, item, tags: "python" not in tags)
    left = all_rules(engine)
    assert left and not [rule for rule in left if "python" in (*rule[0], rule[1]) or "" in (*rule[0], rule[1])]


def test_private_rules_are_their_owners_alone():
    posts = posts_of("a", *["rye,bread"] * 3, "rye", private=True) + posts_of("b", *["x,y"] * 2)
    engine = trained(posts, stereotype_from=1, individual_from=2)
    assert list_rules(engine, "individual", "a")["rules"] == [
        {"antecedent": ["bread"], "consequent": "rye", "confidence": 1.0, "posts": 3},
        {"antecedent": ["rye"], "consequent": "bread", "confidence": 0.75, "posts": 3},
    ]
    for granularity in "canonical", "stereotype", "individual":
        assert sorted(all_rules(engine, granularity, user="b")) == [(["x"], "y", 2), (["y"], "x", 2)]
        assert all_rules(engine, granularity, user="b", tag="rye") == []
    assert all_rules(engine, "individual", user="nobody") == []


def test_there_are_no_rules_without_a_model_or_without_posts(learned):
    page = list_rules(untrained(posts_of("a", "x,y", "x,y")), "stereotype", "a")
    assert (page["rules"], page["stereotype"], page["stereotypes"], page["model"]) == ([], None, 0, None)
    assert all_rules(Engine(library_of([]), learned)) == []
