"""The time of single requests to every route. Each change is undone, so that the database can be used again."""

import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from urllib.parse import quote, urlencode

from benchmarks.databases import Site
from benchmarks.load import Stopwatch, latency, percentiles
from benchmarks.traffic import Request, Visit, get, predictions, recommendations, visits
from tests.support.servers import ADMIN_KEY, Server
from tests.support.waiting import eventually

BATCH = 100
WRITER = "/users/benchmark-writer"
TIMED_ELSEWHERE = {"POST /admin/retrain"}

Send = Callable[..., dict]


def routes(site: Site, seconds: int) -> dict:
    site.ensure_trained()
    some = visits(site.data, 2000)
    times = defaultdict(list)
    with Server(site.url) as server:
        paths = server.client.get("/openapi.json").json()["paths"]
        operations = {f"{method.upper()} {path}": paths[path][method] for path in paths for method in paths[path]}
        reads = dict(_plain_reads(operations, some)) | _other_reads(some)
        timed = {name: latency(server.url, requests, seconds / 8) for name, requests in reads.items()}

        with Stopwatch(server.url) as stopwatch:

            def send(name: str, body=b"", id=None, **query) -> dict:
                method, path = re.sub(r"{id}|{site}|{name}", str(id), name.replace("/users/{user}", WRITER)).split()[:2]
                times[name].append(stopwatch.time(Request(method, f"{path}?{urlencode(query)}", body).encoded()))
                return json.loads(stopwatch.body or "{}")

            deadline = time.monotonic() + seconds
            for start in count(0, BATCH):
                _writes(send, some[start % len(some) :][:BATCH])
                if time.monotonic() > deadline:
                    break
            _rare_changes(send, some)
    timed = {name: percentiles(each) for name, each in times.items()} | timed
    covered = {" ".join(name.split()[:2]) for name in timed} | TIMED_ELSEWHERE
    return {"timed": dict(sorted(timed.items(), key=_by_path)), "not_timed": sorted(operations.keys() - covered)}


def _by_path(entry: tuple[str, dict]) -> list[str]:
    return entry[0].split(maxsplit=1)[::-1]


def _plain_reads(operations: dict, some: list[Visit]) -> Iterator[tuple[str, list[Request]]]:
    """Every GET that needs no more than a user, an item or a tag, so that a new one is timed without being listed."""
    for name, operation in operations.items():
        method, path = name.split()
        needed = {each["name"] for each in operation.get("parameters", ()) if each.get("required")}
        if method == "GET" and needed <= {"user", "item", "tag"} and path != "/items":  # It needs an entry.
            yield name, [_filled(path, needed, visit) for visit in some]


def _filled(path: str, needed: set[str], visit: Visit) -> Request:
    values = {"user": visit.user, "item": visit.item, "tag": visit.tags[0]}
    query = {name: values[name] for name in needed if f"{{{name}}}" not in path}
    return get(re.sub(r"\{(\w+)\}", lambda match: quote(values[match[1]], safe=""), path), **query)


def _other_reads(some: list[Visit]) -> dict[str, list[Request]]:
    predict, recommend = "POST /users/{user}/tags/predict", "GET /users/{user}/recommendations"
    bodies = [request.body for request in predictions(some)]
    return {
        predict: predictions(some),
        f"{predict} (rules)": predictions(some, strategy="rules"),
        f"{predict} (prefix)": [predictions([v], prefix=v.tags[0][: 1 + n % 4])[0] for n, v in enumerate(some)],
        f"{predict}/batch ({BATCH})": [
            Request("POST", f"{v.home}/tags/predict/batch", {"requests": bodies[n : n + BATCH]})
            for n, v in enumerate(some[:200])
        ],
        f"{recommend} (recency)": recommendations(some, strategy="recency"),
        f"{recommend} (diversity)": recommendations(some, diversity=0.5),
        "POST /users/{user}/recommendations (require_tags)": [
            Request("POST", f"{v.home}/recommendations", {"require_tags": v.tags[:1]}) for v in some
        ],
        f"POST /users/{{user}}/recommendations ({BATCH} include_items)": [
            Request("POST", f"{v.home}/recommendations", {"include_items": [each.item for each in some[n : n + BATCH]]})
            for n, v in enumerate(some[:200])
        ],
        "POST /items/similar": [Request("POST", "/items/similar", {"title": v.title, "tags": v.tags}) for v in some],
        "POST /items/similar (own_only)": [
            Request("POST", "/items/similar", {"title": v.title, "user": v.user, "own_only": True}) for v in some
        ],
        "POST /recommendations": [
            Request("POST", "/recommendations", {"items": [v.item], "tags": v.tags}) for v in some
        ],
        "GET /v1/posts/suggest": [
            get("/v1/posts/suggest", url=v.item, auth_token=f"{v.user}:{ADMIN_KEY}") for v in some
        ],
    }


def _writes(send: Send, some: list[Visit]) -> None:
    posts = list({visit.item: {"item": visit.item, "tags": visit.tags} for visit in some}.values())
    for post in posts[:10]:
        send("POST /users/{user}/posts", post)
    for post in posts[:10]:
        send("DELETE /users/{user}/posts", item=post["item"])
    send(f"POST /users/{{user}}/posts/batch ({BATCH})", {"posts": posts})
    send(f"PUT /users/{{user}}/posts ({BATCH})", {"posts": [post | {"tags": post["tags"][1:]} for post in posts]})
    send(f"POST /posts/batch ({BATCH})", {"posts": [post | {"user": WRITER.split("/")[-1]} for post in posts]})
    send("PUT /users/{user}/rejections", posts[0])
    send("DELETE /users/{user}/rejections", item=posts[0]["item"])
    for route in ("/users/{user}/dismissals", "/items/hidden"):
        send(f"PUT {route}", item=some[0].item)
        send(f"DELETE {route}", item=some[0].item)
    for start in range(0, len(some), 20):
        send("POST /users/{user}/views (20)", {"items": [visit.item for visit in some[start : start + 20]]})
        send("POST /users/{user}/views (opened)", {"items": [some[start].item], "kind": "opened"})
        send("GET /users/{user}/recommendations (after views)")
    send("DELETE /users/{user}/views")
    _connector_pass(send, some)
    send("DELETE /users/{user}")
    item = "https://new.example.org/catalogued"
    send("POST /items", {"items": [{"item": item, "title": "A new page"}]})
    send("GET /items", item=item)
    send("DELETE /items", item=item)
    send("DELETE /admin/keys/{id}", id=send("POST /admin/keys", {"scope": "read"})["id"])


def _connector_pass(send: Send, some: list[Visit]) -> None:
    connector, host = "/users/{user}/connectors/{name}", {"host": "linkding", "url": "https://links.example"}
    lease = send(f"POST {connector}/pass", host | {"anew": True}, id="linkding")["lease"]
    memory = {str(number): json.dumps({"item": visit.item, "seen": visit.tags}) for number, visit in enumerate(some)}
    send(f"PUT {connector}/pass ({BATCH})", {"lease": lease, "memory": memory}, id="linkding")
    send("POST /users/{user}/backlog/preparation")
    pages = [{"item": visit.item, "title": visit.title} for visit in some[:25]]
    send("POST /users/{user}/backlog/proposals (25)", {"pages": pages})
    send(f"DELETE {connector}", id="linkding")


def _rare_changes(send: Send, some: list[Visit]) -> None:
    """These reload the posts or the model, or run a job, so each is sent once."""
    send("DELETE /admin/sites/{site}", id=send("POST /admin/sites", {"site": "benchmark"})["site"])
    first, second = list(dict.fromkeys(visit.tags[0] for visit in some))[:2]
    send("DELETE /admin/tags/merges/{id}", id=send("POST /admin/tags/merge", {"tags": [first], "into": second})["id"])
    for official in {"tags": [{"tag": first, "description": second}]}, {}:
        send("PUT /admin/vocabulary", official)
    models = [model for model in send("GET /admin/models")["models"] if model["available"]]
    if len(models) > 1:
        send("POST /admin/models/rollback")
        send("POST /admin/models/rollback", {"to": models[0]["id"]})
    lines = "\n".join(json.dumps({"user": v.user, "item": v.item, "tags": v.tags}) for v in some).encode()
    job = send(f"POST /admin/imports ({len(some):,} posts)", lines, dry_run=True)["id"]
    eventually(lambda: send("GET /admin/jobs/{id}", id=job)["state"] in ("succeeded", "failed"), timeout=600)
