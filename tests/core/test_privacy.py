"""A private post informs only its owner, and nothing withdrawn is served by a model that still knows it."""

import json

import numpy as np
import pytest

from tagwise.core.engine import Engine
from tagwise.core.insight.duplicates import duplicate_tags
from tagwise.core.insight.profile import profile_of
from tagwise.core.insight.related import related_tags
from tagwise.core.insight.rules import list_rules
from tagwise.core.insight.search import list_tags
from tagwise.core.items.queries import ItemFilter, SimilarQuery
from tagwise.core.library import retagging
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.served import ServedModel
from tagwise.core.model_format import open_model
from tagwise.core.numeric.arrays import NO_IDS
from tagwise.core.training.run import train
from tagwise.sample.bookmarks import generate_sample
from tests.core.support import DAY, HEAVY, NOW, Site, learn, recommend, suggest, tags_of, with_built_in_weights

PUBLIC = [LiteralPost(*post) for post in generate_sample(users=12).posts if not post.private]
ASKERS = "user-002", "user-009", "user-012", "nobody"
KNOWN = [post for post in PUBLIC if post.user == ASKERS[0] and len(post.tags) > 1][-1]
TAG, ITEM = KNOWN.tags[0], "https://example.org/hush/0"
SETTLED = {"stereotype_from": 60, "individual_from": 200, "alpha": 0.5}
"""The data's choice of these, like the fitted weights, may draw on private posts."""


def secrets(user, private):
    """Posts that tie words, tags and items with "hush" in them to well-known ones."""
    saved = {post.item for post in PUBLIC if post.user == user}
    tags = [TAG.upper(), "hush", "hush hush", "hush-hush"]
    posts = [LiteralPost(user, f"https://example.org/hush/{n}", tags, NOW - n * DAY, private) for n in range(12)]
    items = dict.fromkeys(post.item for post in PUBLIC[-40:] + [KNOWN] if post.item not in saved)  # noqa: RUF005
    posts += [LiteralPost(user, item, tags, NOW - DAY, private) for item in items]
    return [post._replace(title=f"Hush {KNOWN.title}", text="hush") for post in posts]


def questions(engine, user):
    for strategy in "blend", "rules":
        for query in (
            {"item": KNOWN.item, "title": KNOWN.title},
            {"item": ITEM},
            {"title": f"Hush hush {TAG}"},
            {"tags": [TAG]},
            {"tags": ["hush"]},
            {"prefix": "hus"},
            {"allow": ["hush", TAG]},
            {"spaces": False},
        ):
            yield f"{strategy} {query}", suggest(engine, user, strategy=strategy, n=30, **query)
    for strategy in "blend", "recency":
        for query in (
            {"n": 1000},
            {"diversity": 0.5},
            {"only": ItemFilter(["hush"])},
            {"only": ItemFilter((), ["hush"])},
        ):
            yield f"{strategy} {query}", recommend(engine, user, strategy=strategy, **query)
        for query in {"items": [ITEM]}, {"tags": ["hush"]}, {"items": [KNOWN.item], "tags": [TAG]}:
            yield f"visitor {strategy} {query}", recommend(engine, None, strategy=strategy, **query)
    for item in ITEM, KNOWN.item:
        for own_only in False, True:
            yield f"similar {item} {own_only}", engine.similar_items(SimilarQuery(item, user, own_only, 200))
    yield "tags", list_tags(engine, user=user, n=1000)
    yield "related", [related_tags(engine, tag, user, 100) for tag in (TAG, "hush")]
    yield "duplicates", duplicate_tags(engine, user)
    yield "rules", [list_rules(engine, level, user, n=200) for level in ("canonical", "stereotype", "individual")]
    yield "profile", profile_of(engine, user, NOW)


def mentioning(word, engine, user):
    return [question for question, answer in questions(engine, user) if word in json.dumps(answer).lower()]


@pytest.fixture(scope="module")
def unknowing():
    return with_built_in_weights(learn(library_of(PUBLIC), **SETTLED))


@pytest.fixture(scope="module", params=["no model", "stale model", "retrained"])
def without_and_with(request, unknowing):
    without = library_of(PUBLIC)
    hiding = library_of(PUBLIC + secrets(HEAVY, private=True) + secrets("recluse", private=True))
    before = ServedModel.none() if request.param == "no model" else unknowing
    after = with_built_in_weights(learn(hiding, **SETTLED)) if request.param == "retrained" else before
    return Engine(without, before), Engine(hiding, after)


@pytest.mark.parametrize("user", ASKERS)
def test_private_posts_change_nothing_in_other_peoples_answers(without_and_with, user):
    without, hiding = (dict(questions(engine, user)) for engine in without_and_with)
    assert [question for question in without if without[question] != hiding[question]] == []


def test_private_posts_inform_their_owner(without_and_with):
    assert "hush" in tags_of(suggest(without_and_with[1], "recluse", tags=[TAG]))


TELLERS = "teller-1", "teller-2", HEAVY
TOLD = [post for user in TELLERS for post in secrets(user, private=False)]


@pytest.fixture(scope="module")
def knowing():
    return learn(Site(PUBLIC + TOLD).library, **SETTLED)


@pytest.mark.parametrize("how", ["deleted", "made private", "erased"])
def test_a_stale_model_offers_and_names_nothing_withdrawn(knowing, how):
    site = Site(PUBLIC + TOLD)
    engine = Engine(site.library, knowing)
    assert len(mentioning("hush", engine, ASKERS[0])) > 20
    for post in TOLD:
        if how == "deleted":
            site.delete(site.post_ids[post.user, post.item])
        elif how == "made private":
            site.write(post._replace(private=True))
    for user in TELLERS if how == "erased" else ():
        site.erase(user)
    for user in ASKERS if how == "made private" else (*ASKERS, *TELLERS):
        assert mentioning("hush", engine, user) == []
    assert TAG.upper() not in tags_of(suggest(engine, "nobody", allow=[TAG]))


def test_a_hidden_item_is_offered_to_nobody_at_once(knowing):
    site = Site(PUBLIC + TOLD)
    engine = Engine(site.library, knowing)
    assert mentioning(ITEM, engine, ASKERS[0])
    site.describe(ITEM, "Catalogued", hidden=True)
    for user in *ASKERS, TELLERS[0]:
        answers = [answer for _, answer in questions(engine, user) if "items" in answer]
        assert not [entry for answer in answers for entry in answer["items"] if entry["item"] == ITEM]


def test_a_hidden_item_is_named_in_no_reason():
    own = [LiteralPost(user, "withdrawn", ["x"], 1.0) for user in "abc"]
    site = Site([*own, *(LiteralPost(user, "next", ["x"], 2.0) for user in "bc"), LiteralPost("d", "far", ["y"], 1.0)])
    engine = Engine(site.library, learn(site.library))
    assert "withdrawn" in str(recommend(engine, "a", strategy="recency"))
    site.describe("withdrawn", None, hidden=True)
    for strategy in "blend", "recency":
        assert "withdrawn" not in str(recommend(engine, "a", strategy=strategy))
    assert "withdrawn" not in str(recommend(engine, None, items=["withdrawn"]))


def test_of_two_spellings_on_a_post_the_same_stays_whichever_was_written_first_in_private():
    def shown(first, second):
        site = Site([LiteralPost("keeper", "hush", [first], private=True), LiteralPost("a", "page", [second, first])])
        retagged, both = site.rebuilt(), retagging.Taggings(np.array([1, 1]), np.array([0, 1]))
        retagging.adopt(retagged, retagging.prepare(retagged, both, retagging.Taggings(NO_IDS, NO_IDS)))
        return {library.vocabulary.spell(0, -1) for library in (site.library, site.rebuilt(), retagged)}

    assert len(shown("Recipes", "RECIPES") | shown("RECIPES", "Recipes")) == 1


def test_including_an_address_does_not_tell_whether_it_was_saved_in_private():
    public = [LiteralPost("ann", "rye", ["bread"], NOW, title="Rye bread"), LiteralPost("bo", "oak", ["tree"], NOW)]
    secret = LiteralPost("keeper", "https://example.org/bread", ["hush"], NOW, private=True)
    query = SimilarQuery(None, "cy", title="Quick bread", only=ItemFilter(include_items=["rye", "oak", secret.item]))
    unknowing, knowing = (
        Engine(library_of(posts), ServedModel.none()).similar_items(query) for posts in (public, [*public, secret])
    )
    assert unknowing["items"][0]["item"] == "rye"
    assert knowing == unknowing


def test_an_item_that_the_model_names_moves_no_score_once_only_a_private_post_holds_it():
    public = [LiteralPost("ann", "rye", ["bread"], NOW, title="Rye bread"), LiteralPost("bo", "oak", ["tree"], NOW)]
    withdrawn = LiteralPost("keeper", "https://example.org/bread", ["bread"], NOW)
    model = open_model(train(library_of([*public, withdrawn])))

    def similar(posts):
        library = library_of(posts)
        library.recall_pages(model.pages)
        return Engine(library, model).similar_items(SimilarQuery(None, "cy", title="Quick bread"))

    deleted = similar(public)
    assert deleted["items"][0]["item"] == "rye"
    assert similar([*public, withdrawn._replace(private=True)]) == deleted
