import re

from tagwise.api import uptake
from tagwise.api.uptake import Uptake
from tests.api.support import HEAVY, log_lines, metric, tags_of
from tests.support.waiting import eventually


def test_status_describes_the_data_and_the_model(api, user):
    before = api.status()
    api.write_post(user, f"{user}/a", [f"{user}-1", f"{user}-2"], private=True)
    after = api.status()
    grown = {name: size - before["data"][name] for name, size in after["data"].items()}
    assert grown == {"users": 1, "items": 1, "tags": 2, "posts": 1, "taggings": 2}
    assert sum(after["users_by_granularity"].values()) >= 40
    assert after["model"]["id"] == next(model["id"] for model in api.models() if model["active"])
    assert after["model"]["summary"] and after["model"]["age_seconds"] > 0
    assert api.jobs()[-1]["state"] == "succeeded"


def test_metrics_count_answers_and_what_was_then_used(api, server, user):
    def counts():
        return [
            metric(server, "tagwise_request_duration_seconds_count", route="/users/{user}/tags/predict", status="200"),
            metric(server, "tagwise_answers_total", kind="tags", granularity="canonical"),
            metric(server, "tagwise_suggested_tags_total", outcome="used"),
            metric(server, "tagwise_suggested_tags_total", outcome="unused"),
        ]

    before = counts()
    suggested = tags_of(api.predict(user, item=f"{user}/a"))
    api.write_post(user, f"{user}/a", [suggested[0].upper(), suggested[3], "my own"], private=True)
    assert [now - then for now, then in zip(counts(), before, strict=True)] == [1, 1, 2, 3]
    assert metric(server, "tagwise_model_age_seconds") > 0
    assert metric(server, "tagwise_jobs", kind="train", state="succeeded") >= 1
    assert "\ntagwise_follower_lag_seconds " in server.client.get("/metrics").text


def test_recommended_items_are_counted_once_when_opened_and_once_when_saved(server, api, user):
    def counts():
        taken = [metric(server, "tagwise_recommended_items_taken_total", outcome=each) for each in ("opened", "saved")]
        return [metric(server, "tagwise_recommended_items_total"), *taken]

    before = counts()
    first, second, _ = (row["item"] for row in api.recommend(user, n=3)["items"])
    for _ in range(2):
        api.record_views(user, [first, second, "never recommended"], "opened")
        api.write_post(user, first, ["read"], private=True)
    api.write_post(user, f"{user}/own", [], private=True)
    assert [now - then for now, then in zip(counts(), before, strict=True)] == [3, 2, 1]


def test_no_users_text_reaches_metrics_or_logs(any_server):
    http = any_server.client
    http.post("/users/confidential/tags/predict", json={"item": "confidential", "tags": ["confidential"]})
    http.get("/confidential?confidential")
    last = http.get("/users/confidential/posts?item=confidential", headers={"X-Request-ID": "from-the-proxy"})
    assert last.headers["x-request-id"] == "from-the-proxy"
    [line] = eventually(lambda: [line for line in log_lines(any_server) if line.get("request_id") == "from-the-proxy"])
    assert line.items() >= {"method": "GET", "route": "/users/{user}/posts", "status": 200, "key_id": 0}.items()
    assert "confidential" not in any_server.output() + http.get("/metrics").text


def test_a_request_id_that_is_not_plain_is_replaced(any_server):
    sent = {"X-Request-ID": 'two "words"'}
    ids = {any_server.client.get(f"/users/{HEAVY}/posts", headers=sent).headers["x-request-id"] for _ in range(3)}
    assert len(ids) == 3 and all(re.fullmatch("[0-9a-f-]+", id) for id in ids)


def test_suggestions_add_up_until_the_post_and_count_once():
    waiting = Uptake()
    waiting.suggested("u", "i", ["a", "b"], 0)
    waiting.suggested("u", "i", ["B", "c"], 1)
    waiting.suggested("u", None, ["d"], 2)
    assert waiting.posted("other", "i", ["a"], 3) == (0, 0)
    assert waiting.posted("u", "i", ["b", "d", "e"], 3) == (2, 2)
    assert waiting.posted("u", "i", ["a"], 4) == (0, 0)


def test_waiting_suggestions_are_bounded_in_number_size_and_age():
    waiting = Uptake()
    for item in range(uptake.MOST_WAITING + 1):
        waiting.suggested("u", str(item), ["a"], 0)
    waiting.suggested("u", "1", list(map(str, range(100))), 0)
    assert waiting.posted("u", "0", ["a"], 1) == (0, 0)
    assert waiting.posted("u", "1", ["a"], 1) == (1, uptake.MOST_TAGS - 1)
    assert waiting.posted("u", "2", ["a"], uptake.WAIT_SECONDS + 1) == (0, 0)
