import asyncio
import time
from collections import Counter

from tagwise.core.items.queries import ItemFilter, ItemQuery, SimilarQuery
from tagwise.core.tags.queries import TagQuery
from tagwise.core.text.folding import fold
from tagwise.services.serving.replica import Replica
from tagwise.settings import load_settings
from tagwise.storage.database import Database
from tests.api.support import HEAVY, bad_fields, items_of, tags_of

AT = 1_800_000_000


async def load_engine(db):
    async with Replica(db, load_settings()) as replica:
        return replica.engine


def test_http_and_in_process_answers_agree(api, server, sample):
    with Database(server.database_url) as db:
        engine = asyncio.run(load_engine(db))
    for post in sample.posts[:: len(sample.posts) // 8]:
        user, tags = post.user, list(post.tags)
        for asked in [
            {"item": post.item},
            {"item": "https://example.org/new", "title": sample.catalogue.get(post.item), "text": " ".join(tags)},
            {"tags": tags[:1], "strategy": "rules", "n": 8},
            {"prefix": "a", "deny": tags, "own_only": True, "spaces": False, "min_score": 0.001},
            {"allow": tags},
        ]:
            assert api.predict(user, at=AT, **asked) == engine.suggest_tags(TagQuery(user, AT, **asked))
        for asked in [{}, {"strategy": "recency", "alpha": 0.25}, {"n": 5, "offset": 3, "diversity": 0.5}]:
            expected = engine.recommend(ItemQuery(user, time.time(), **asked))
            assert server.client.get(f"/users/{user}/recommendations", params=asked).json() == expected
            assert api.recommend(user, **asked) == expected
        visitor = ItemQuery(None, time.time(), items=[post.item], tags=tags, only=ItemFilter(exclude_tags=tags[:1]))
        assert api.recommend_for_visitor(items=[post.item], tags=tags, exclude_tags=tags[:1]) == engine.recommend(
            visitor
        )
        assert api.similar_items(post.item, user=user) == engine.similar_items(SimilarQuery(post.item, user))


def test_a_cold_start_is_an_answer(http):
    answer = http.post("/users/stranger/tags/predict").json()
    assert (len(answer["tags"]), answer["granularity"]) == (5, "canonical")
    assert answer["model"] == http.get("/admin/status").json()["model"]["id"]
    assert len(http.get("/users/stranger/recommendations").json()["items"]) == 70
    assert http.get("/items/similar?item=unknown").status_code == 200


def test_filters_apply_before_the_cut(api):
    best = tags_of(api.predict(HEAVY, at=AT, n=8))
    assert not set(tags_of(denied := api.predict(HEAVY, at=AT, deny=best[:5]))) & set(best[:5])
    assert len(denied["tags"]) == 5
    assert set(tags_of(api.predict(HEAVY, at=AT, n=2, allow=best[6:]))) == set(best[6:])
    assert tags_of(api.predict(HEAVY, allow=[])) == tags_of(api.predict(HEAVY, min_score=1)) == []
    assert tags_of(api.predict("stranger", own_only=True)) == []
    assert not any(" " in tag for tag in tags_of(api.predict(HEAVY, n=100, spaces=False)))
    assert best[7] in tags_of(api.predict(HEAVY, at=AT, prefix=best[7][:-1]))


def test_a_batch_equals_its_predictions(api, sample):
    asked = [{"item": post.item, "at": AT} for post in sample.posts[:5]]
    assert api.predict_batch(HEAVY, asked) == [api.predict(HEAVY, **one) for one in asked]


def test_item_filters_and_pages(api, http, sample):
    def listed(**query):
        return items_of(http.get(f"/users/{HEAVY}/recommendations", params=query).json())

    best = listed(n=20)
    assert listed(n=10) + listed(n=10, offset=10) == best
    assert not {post["item"] for post in api.posts(HEAVY)} & set(best)
    assert len(rest := listed(n=20, exclude_items=best[:2])) == 20 and not set(rest) & set(best[:2])
    public = [post for post in sample.posts if not post.private]
    tag = Counter(fold(tag) for post in public if post.item in best for tag in post.tags).most_common(1)[0][0]
    tagged = {post.item for post in public if tag in map(fold, post.tags)}
    assert set() < set(listed(require_tags=tag)) <= tagged
    assert not set(listed(exclude_tags=tag)) & tagged
    assert bad_fields(http.get("/items/similar?item=i&own_only=true")) == ["user"]


def test_hiding_and_dismissing_work_at_once(api, user):
    other = f"{user}-2"
    best = items_of(api.recommend(user))[0]

    def shown():
        return [best in items_of(api.recommend(name)) for name in (user, other)]

    api.dismiss_item(user, best)
    assert (shown(), api.dismissed_items(user)) == ([False, True], [best])
    api.dismiss_item(user, best, False)
    api.hide_item(best)
    assert (shown(), api.hidden_items()) == ([False, False], [best])
    api.hide_item(best, False)
    assert shown() == [True, True]


def test_a_feed_takes_permissions_a_time_and_views(api, http, user):
    path, best = f"/users/{user}/recommendations", items_of(api.recommend(user, n=3))
    assert set(items_of(http.get(path, params={"include_items": best[1:]}).json())) == set(best[1:])
    assert items_of(api.recommend(user, include_items=[])) == []
    api.write_items([{"item": f"{user}/new", "tags": [user], "timestamp": "2999-01-01T00:00:00Z"}])
    assert api.get_item(f"{user}/new").items() > {"tags": [user], "timestamp": "2999-01-01T00:00:00Z"}.items()
    assert items_of(http.get(path, params={"since": "2998-01-01T00:00:00Z"}).json()) == [f"{user}/new"]
    assert items_of(http.get(path, params={"since": 10**10}).json()) == [f"{user}/new"]
    api.delete_item(f"{user}/new")
    api.record_views(user, best)
    assert not set(best) & set(items_of(api.recommend(user, n=3)))
    assert api.forget_views(user) and items_of(api.recommend(user, n=3)) == best


def test_a_draft_finds_its_like_and_an_item_its_audience(api, user):
    for name in "ab":
        api.write_post(f"{user}-{name}", f"{user}/{name}", [user], title=f"Calibrating a theremin, part {name}")
    assert set(items_of(api.similar_to_draft("Theremin calibrating", n=2))) == {f"{user}/a", f"{user}/b"}
    assert api.audience(f"{user}/a")["users"][0]["user"] == f"{user}-b"
