"""Questions for every route that a reading key may call, made from the OpenAPI document.

A new route is asked as soon as it exists. A new field needs a line in `choices`, unless it is a flag or an enum.
"""

from functools import cache
from random import Random
from typing import NamedTuple

from tagwise.api.app import all_routes
from tagwise.api.openapi import describe
from tests.trials.support import AT, ITEMS, TAGS

OWN_TAGS = [f"zqtag{n}" for n in range(6)]
OWN_ITEMS = [f"https://zqitem{n}.example/{TAGS[n]}" for n in range(6)]
TITLES = [f"zqtitle{n} zqtag{n}" for n in range(4)]
TEXTS = [f"{'lorem ' * 127 * (n % 2)}zqtext{n} {TAGS[0]}" for n in range(4)]

ABOUT_THE_SERVICE = {"get_metrics", "get_own_key"}
"""They count requests and name a site, so two sites never agree on them."""
_ALWAYS = {"user", "at", "n", "limit"}
_NEVER = {"cursor"}


class Question(NamedTuple):
    method: str
    path: str
    query: dict
    body: dict | None

    def ask(self, http, **more):
        """Pinboard's token gets the client's own key."""
        query = self.query | more
        if "auth_token" in query:
            query["auth_token"] += http.headers["Authorization"].removeprefix("Bearer ")
        return http.request(self.method, self.path, params=query, json=self.body, headers={"X-Request-ID": "q"})


def choices(random, viewer):
    tags, items = OWN_TAGS + TAGS[:2], OWN_ITEMS + ITEMS[:2]
    some_tags, some_items = (
        lambda among=among: random.sample(among, random.choice([1, 1, 3])) for among in (tags, items)
    )
    one_of = {
        "user": [viewer],
        "at": [AT],
        "n": [30, 100],
        "limit": [2],
        "offset": [0, 1],
        "item": items,
        "url": items,
        "tag": tags,
        "title": TITLES,
        "text": TEXTS,
        "prefix": ["zq", "zqtga"],
        "q": ["zq", "zqtag1"],
        "min_score": [0.01],
        "since": [AT - 10**9],
        "diversity": [0.5],
        "alpha": [0.5],
        "stereotype": [0],
    }
    return (
        {name: lambda values=values: random.choice(values) for name, values in one_of.items()}
        | dict.fromkeys(("tags", "allow", "deny", "require_tags", "exclude_tags"), some_tags)
        | dict.fromkeys(("items", "include_items", "exclude_items"), some_items)
    )


@cache
def _document():
    return describe(all_routes())


def _resolved(schema):
    schema = next(each for each in schema.get("anyOf", [schema]) if each.get("type") != "null")
    return (
        _resolved(_document()["components"]["schemas"][schema["$ref"].split("/")[-1]]) if "$ref" in schema else schema
    )


def _value(name, schema, random, known):
    schema = _resolved(schema)
    if name in known:
        return known[name]()
    if "enum" in schema or schema.get("type") == "boolean":
        return random.choice(schema.get("enum", [False, True]))
    entry = _resolved(schema.get("items", {}))
    assert "properties" in entry, f"Say in `choices` what `{name}` may be."
    return [_fields(entry["properties"], entry.get("required", ()), random, known) for _ in range(2)]


def _fields(schemas, required, random, known):
    """Those that are required, and about three of the others."""
    values = {name: _value(name, schema, random, known) for name, schema in schemas.items() if name not in _NEVER}
    return {name: value for name, value in values.items() if name in {*required, *_ALWAYS} or random.random() < 0.3}


@cache
def operations(scope):
    return {route.name: route for route in all_routes() if route.rule.scope == scope and route.include_in_schema}


def questions(viewer, seed):
    """A route is asked more often the more fields it has."""
    random = Random(f"{viewer} {seed}")
    known = choices(random, viewer)
    for name, route in operations("read").items():
        [method] = route.methods
        operation = _document()["paths"][route.path][method.lower()]
        asked = [each for each in operation.get("parameters", ()) if each["in"] == "query"]
        schemas, required = (
            {each["name"]: each["schema"] for each in asked},
            [e["name"] for e in asked if e["required"]],
        )
        body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
        body = _resolved(body) if body else {}
        for _ in range(0 if name in ABOUT_THE_SERVICE else 1 + (len(schemas) + len(body.get("properties", ()))) // 5):
            query = _fields(schemas, required, random, known)
            query |= {"auth_token": f"{viewer}:"} if route.rule.credentials else {}
            sent = _fields(body["properties"], body.get("required", ()), random, known) if body else None
            yield Question(method, route.path.format(user=viewer), query, sent)
