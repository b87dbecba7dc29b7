"""Varied requests, drawn from a data set so that busy users and popular items come up as often as they do there."""

from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import numpy as np
import orjson

from benchmarks.datasets import DataSet
from tests.support.servers import ADMIN_KEY

HEAVIEST_USERS = 5


class Request(NamedTuple):
    method: str
    path: str
    body: Any = b""
    """JSON values, or the bytes of a file."""

    def encoded(self) -> bytes:
        is_file = isinstance(self.body, bytes)
        body = self.body if is_file else orjson.dumps(self.body)
        head = f"{self.method} {self.path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {ADMIN_KEY}\r\n"
        if body:
            head += (
                f"Content-Type: application/{'octet-stream' if is_file else 'json'}\r\nContent-Length: {len(body)}\r\n"
            )
        return f"{head}\r\n".encode() + body


def get(path: str, **query: Any) -> Request:
    return Request("GET", f"{path}?{urlencode(query, doseq=True)}" if query else path)


class Visit(NamedTuple):
    """A user about to tag an item."""

    user: str
    item: str
    title: str | None
    tags: list[str]

    @property
    def home(self) -> str:
        return f"/users/{quote(self.user, safe='')}"


def visits(data: DataSet, count: int = 20_000, heaviest: bool = False) -> list[Visit]:
    """Each pairs the user of a random post with another post that shares a tag, so the item suits the user."""
    random, corpus, names = np.random.default_rng(0), data.corpus, data.names
    eligible = np.arange(len(corpus))
    if heaviest:
        ranking = np.argsort(np.bincount(corpus.user, np.diff(corpus.tags.indptr)))
        eligible = eligible[np.isin(corpus.user, ranking[-HEAVIEST_USERS:])]
    posts = random.choice(eligible, count)
    others = _one_of_each(corpus.tags.tocsc(), _one_of_each(corpus.tags, posts, random), random)
    starts, tags = corpus.tags.indptr, corpus.tags.indices
    return [
        Visit(
            names["users"][user],
            names["items"][item],
            names["titles"][item],
            [names["tags"][tag] for tag in random.permutation(tags[starts[other] : starts[other + 1]])],
        )
        for user, item, other in zip(corpus.user[posts], corpus.item[others], others, strict=True)
    ]


def predictions(some: list[Visit], new_titles: bool = True, **extra: Any) -> list[Request]:
    """A quarter are about an item that nobody has posted, and two thirds have one or two tags chosen already."""
    requests = []
    for number, visit in enumerate(some):
        body = {"item": visit.item, "tags": visit.tags[: number % 3]}
        if new_titles and number % 4 == 0:
            body |= {"item": f"https://new.example.org/{number}", "title": visit.title or " ".join(visit.tags)}
        requests.append(Request("POST", f"{visit.home}/tags/predict", body | extra))
    return requests


def recommendations(some: list[Visit], **extra: Any) -> list[Request]:
    return [get(f"{visit.home}/recommendations", n=70, **extra) for visit in some]


def _one_of_each(matrix, rows, random):
    return matrix.indices[random.integers(matrix.indptr[rows], matrix.indptr[rows + 1])]
