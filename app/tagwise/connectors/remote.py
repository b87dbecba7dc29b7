"""A running service as a store. A key of scope write is enough, and it may be bound to the user."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

import httpx

from tagwise import arguments, client
from tagwise.connectors.hosts.session import check_address
from tagwise.connectors.retrying import Transient, is_transient, retrying
from tagwise.connectors.secret import Secret, for_header
from tagwise.connectors.store import Progress, Wishes
from tagwise.core.tags.queries import TagSuggestion
from tagwise.errors import NotFound, TagwiseError
from tagwise.records import UNDATED, PostWrite
from tagwise.replies import ConnectorPass, ConnectorRun

PAGES_AT_ONCE = 25
"""Few enough for a request's size limit, and for the rate limit of a bound key."""
POLL_SECONDS = 0.5
LONGEST_WAIT = 3600

_Result = TypeVar("_Result")


class RemoteStore:
    def __init__(self, url: str, key: Secret, user: str, name: str, progress: Progress) -> None:
        self._url, self._user, self._name, self._progress = check_address(url, "--service"), user, name, progress
        self._client = client.Client(self._url, for_header(key.read()), timeout=120)
        self._lease = ""

    def close(self) -> None:
        self._client.close()

    def start(self, host: str, url: str, *, create: bool, anew: bool) -> ConnectorPass:
        started = self._call(
            lambda: self._client.start_connector_pass(self._user, self._name, host, url, create=create, anew=anew)
        )
        self._lease = started["lease"]
        return started

    def save(self, memory: Mapping[str, str | None], run: ConnectorRun | None = None) -> None:
        self._call(lambda: self._client.save_connector_pass(self._user, self._name, self._lease, dict(memory), run))

    def write(self, changes: Sequence[PostWrite]) -> None:
        self._call(lambda: self._client.write_posts(self._user, map(_as_json, changes)))

    def delete(self, item: str, modified: float) -> None:
        self._call(lambda: self._client.delete_post(self._user, item, modified=modified))

    def tagged_items(self) -> dict[str, bool]:
        posts = partial(self._client.posts, self._user)
        return self._call(lambda: {post["item"]: post["private"] for post in posts() if post["tags"]})

    def prepare(self) -> None:
        deadline = time.monotonic() + LONGEST_WAIT
        while not self._call(lambda: self._client.prepare_backlog(self._user)):
            if time.monotonic() > deadline:
                raise TagwiseError("The service is still training or encoding after an hour, so nothing was tagged.")
            self._progress("Waiting for the service to train", 0)
            time.sleep(POLL_SECONDS)

    def propose(self, asked: Sequence[PostWrite], wishes: Wishes, *, spaces: bool) -> dict[str, list[TagSuggestion]]:
        proposed: dict[str, list[TagSuggestion]] = {}
        for at in range(0, len(asked), PAGES_AT_ONCE):
            self._progress("Proposing tags", at / len(asked))
            pages: list[arguments.Page] = [
                {"item": post.item, "title": post.title, "text": post.text} for post in asked[at : at + PAGES_AT_ONCE]
            ]
            proposed |= self._call(partial(self._client.propose_tags, self._user, pages, spaces=spaces, **vars(wishes)))
        return proposed

    def _call(self, request: Callable[[], _Result]) -> _Result:
        """Every request here is safe to repeat."""

        def attempt() -> _Result:
            try:
                return request()
            except httpx.RequestError as error:
                raise Transient(f"Tagwise at {self._url} does not answer ({type(error).__name__}).") from None
            except ValueError:
                raise TagwiseError(f"{self._url} does not answer as Tagwise does.") from None
            except client.ApiError as error:
                message = f"Tagwise at {self._url} answered {error}"
                if is_transient(error.status):
                    raise Transient(message, error.retry_after) from None
                raise (NotFound if error.status == 404 and error.problem else TagwiseError)(message) from None

        return retrying(attempt)


def _as_json(post: PostWrite) -> arguments.PostWrite:
    body: arguments.PostWrite = {
        "item": post.item,
        "timestamp": None if post.time == UNDATED else post.time,
        "title": post.title,
        "text": post.text,
        "private": post.private is not False,
        "machine_tags": list(post.machine_tags or ()),
    }
    if post.modified is not None:
        body["modified"] = post.modified
    if post.tags is not None:
        body["tags"] = list(post.tags)
    return body
