"""What every strategy promises, with a model and without."""

import json

import pytest

from tagwise.core.engine import Engine
from tagwise.core.items.queries import SimilarQuery
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.served import ServedModel
from tagwise.core.text.folding import skeleton
from tests.core.support import (
    HEAVY,
    LIGHT,
    MIDDLING,
    items_of,
    recommend,
    scores_of,
    suggest,
    tags_of,
    trained,
    untrained,
)

ASKS = {
    "tags blend": lambda engine, user, item, n: suggest(engine, user, item=item, tags=["python"], n=n),
    "tags rules": lambda engine, user, item, n: suggest(
        engine, user, item=item, tags=["python"], n=n, strategy="rules"
    ),
    "items blend": lambda engine, user, item, n: recommend(engine, user, n=n),
    "items diverse": lambda engine, user, item, n: recommend(engine, user, n=n, diversity=0.5),
    "items recency": lambda engine, user, item, n: recommend(engine, user, n=n, strategy="recency"),
    "visitor blend": lambda engine, user, item, n: recommend(engine, None, items=[item], n=n),
    "visitor recency": lambda engine, user, item, n: recommend(engine, None, items=[item], n=n, strategy="recency"),
    "similar": lambda engine, user, item, n: engine.similar_items(SimilarQuery(item, user, n=n)),
}
USERS = HEAVY, MIDDLING, LIGHT, "nobody"
every_strategy = pytest.mark.parametrize("strategy", ASKS)


@pytest.fixture(scope="module", params=["model", "no model"])
def engine(request, bookmarks, learned):
    return Engine(library_of(bookmarks), learned if request.param == "model" else ServedModel.none())


@pytest.fixture(scope="module")
def item(engine):
    return engine.library.items.name(engine.library.savers.argmax())


def names_of(answer):
    return list(map(skeleton, tags_of(answer))) if "tags" in answer else items_of(answer)


@every_strategy
@pytest.mark.parametrize("n", [1, 30])
def test_an_answer_is_full_without_repeats_and_gives_reasons(engine, item, strategy, n):
    for user in USERS:
        answer = ASKS[strategy](engine, user, item, n)
        assert len(names_of(answer)) == len(set(names_of(answer))) == n
        assert json.loads(json.dumps(answer, allow_nan=False)) == answer
        assert answer["model"] == engine.model.number
        for entry in answer.get("tags", answer.get("items")):
            assert 0 <= entry["score"] <= 1
            assert entry["reason"]["kind"] and entry["reason"]["text"] and "“”" not in entry["reason"]["text"]
        if strategy not in ("tags rules", "items diverse"):
            assert scores_of(answer) == sorted(scores_of(answer), reverse=True)


@pytest.mark.parametrize("strategy", [name for name in ASKS if name != "similar"])
def test_an_unknown_user_and_item_are_a_cold_start(engine, strategy):
    answer = ASKS[strategy](engine, "nobody", "no such item", 5)
    assert (len(names_of(answer)), answer["granularity"]) == (5, "canonical")


@every_strategy
def test_what_was_given_or_saved_is_never_offered(engine, bookmarks, item, strategy):
    for user in USERS:
        own = {post.item for post in bookmarks if post.user == user}
        barred = {"tags": {"python"}, "items": own, "visitor": {item}, "similar": {item, *own}}[strategy.split()[0]]
        assert not barred & set(names_of(ASKS[strategy](engine, user, item, 100 if "tags" in strategy else 1000)))


@every_strategy
def test_an_answer_does_not_depend_on_earlier_requests(engine, bookmarks, item, strategy):
    for ask in ASKS.values():
        ask(engine, HEAVY, bookmarks[0].item, 100)
    for user in USERS:
        fresh = Engine(engine.library, engine.model)
        assert ASKS[strategy](engine, user, item, 20) == ASKS[strategy](fresh, user, item, 20)


@every_strategy
def test_equal_scores_come_in_an_order_that_ids_do_not_decide(strategy):
    def ranked(names):
        posts = [LiteralPost("seed", "seed", ["python", "x"], 1.0), LiteralPost("c", "d", "e")]
        posts += [LiteralPost(name, name, ["python", name], 1.0) for name in "mzb"]
        secrets = [LiteralPost(name, name * 2, [], private=True) for name in names]
        secrets += [LiteralPost("recluse", name, [name], private=True) for name in names]
        engine = (trained if strategy == "similar" else untrained)(secrets + posts)
        return [name for name in names_of(ASKS[strategy](engine, "nobody", "seed", 10)) if name in "mzb"]

    assert len(ranked("")) == 3
    assert ranked("bzm") == ranked("zbm") == ranked("")


@pytest.fixture(scope="module")
def empty_sites(learned):
    untagged = [LiteralPost("a", "seed", [])]
    return [
        Engine(library_of([]), ServedModel.none()),
        trained([]),
        trained(untagged),
        Engine(library_of([]), learned),
    ]


@every_strategy
def test_empty_data_gives_an_empty_answer_under_any_model(empty_sites, strategy):
    for engine in empty_sites:
        assert names_of(ASKS[strategy](engine, "a", "seed", 5)) == []


@every_strategy
def test_a_model_may_name_ids_that_the_library_lacks(bookmarks, learned, strategy):
    few = bookmarks[:30]
    answer = ASKS[strategy](Engine(library_of(few), learned), few[0].user, few[1].item, 100)
    assert set(names_of(answer)) <= {name for post in few for name in (post.item, *map(skeleton, post.tags))}
