"""A typed client for the HTTP API. It loads no numeric library.

with Client("http://127.0.0.1:8000", key) as tagwise:
    answer = tagwise.predict("user-001", title="A FastAPI tutorial", tags=["python"])
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, Literal, Self, TypeVar, Unpack, cast
from urllib.parse import quote

import httpx
from pydantic_core import to_json

from tagwise import replies
from tagwise.arguments import (
    Entry,
    Listing,
    Moment,
    Page,
    Paging,
    PostDetails,
    PostWrite,
    Prediction,
    Proposing,
    Ranking,
    Selection,
    UserPostWrite,
)
from tagwise.core.insight.shapes import DuplicatePage, Profile, RelatedTags, RulePage, TagPage, UserPage
from tagwise.core.items.queries import Audience, ItemAnswer
from tagwise.core.model.granularity import Granularity
from tagwise.core.tags.queries import TagAnswer, TagSuggestion
from tagwise.records import Scope, check_user
from tagwise.sites import check_site

Reply = TypeVar("Reply")


class ApiError(Exception):
    """The server refused or failed. Failures to reach it are `httpx.TransportError`."""

    def __init__(self, response: httpx.Response) -> None:
        self.status = response.status_code
        # A proxy's error page is not a problem document.
        is_problem = response.headers.get("content-type") == "application/problem+json"
        self.problem: replies.Problem | None = response.json() if is_problem else None
        self.retry_after: str | None = response.headers.get("retry-after")
        super().__init__(f"{self.status}: {self.problem['detail'] if self.problem else response.reason_phrase}")


class Client:
    """One client may be shared between threads. `options` go to `httpx.Client`."""

    def __init__(self, url: str, key: str, *, timeout: float = 30, **options: Any) -> None:
        self._http = httpx.Client(base_url=url, timeout=timeout, **options)
        self._http.headers.update({"Authorization": f"Bearer {key.strip()}", "Content-Type": "application/json"})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def request(self, reply: type[Reply], method: str, path: str, body: object = None, **query: Any) -> Reply:
        """Call any route. `reply` only gives the answer its static type."""
        parameters = {name: value for name, value in query.items() if value is not None}
        response = self._http.request(method, path, params=parameters, content=None if body is None else to_json(body))
        if not response.is_success:
            raise ApiError(response)
        return cast(Reply, response.json() if response.content else None)

    def predict(self, user: str, **prediction: Unpack[Prediction]) -> TagAnswer:
        return self.request(TagAnswer, "POST", _of(user, "/tags/predict"), prediction)

    def predict_batch(self, user: str, predictions: Iterable[Prediction]) -> list[TagAnswer]:
        body = {"requests": list(predictions)}
        return self.request(replies.TagAnswers, "POST", _of(user, "/tags/predict/batch"), body)["answers"]

    def recommend(self, user: str, **ranking: Unpack[Ranking]) -> ItemAnswer:
        return self.request(ItemAnswer, "POST", _of(user, "/recommendations"), ranking)

    def recommend_for_visitor(
        self, *, items: list[str] | None = None, tags: list[str] | None = None, **selection: Unpack[Selection]
    ) -> ItemAnswer:
        return self.request(
            ItemAnswer, "POST", "/recommendations", {"items": items or [], "tags": tags or [], **selection}
        )

    def similar_items(
        self, item: str, *, user: str | None = None, own_only: bool = False, **listing: Unpack[Listing]
    ) -> ItemAnswer:
        if listing.get("include_items") == []:  # An address cannot hold an empty list, and would allow every item.
            listing["include_items"] = [item]
        return self.request(ItemAnswer, "GET", "/items/similar", item=item, user=user, own_only=own_only, **listing)

    def similar_to_draft(
        self,
        title: str | None = None,
        *,
        text: str | None = None,
        tags: list[str] | None = None,
        user: str | None = None,
        own_only: bool = False,
        **listing: Unpack[Listing],
    ) -> ItemAnswer:
        draft = {"title": title, "text": text, "tags": tags or [], "user": user, "own_only": own_only}
        return self.request(ItemAnswer, "POST", "/items/similar", {**draft, **listing})

    def audience(self, item: str, n: int = 20) -> Audience:
        return self.request(Audience, "GET", "/items/audience", item=item, n=n)

    def write_post(
        self, user: str, item: str, tags: list[str] | None = None, **details: Unpack[PostDetails]
    ) -> replies.WrittenPost:
        """`modified` is now by default, here and in every other change. To retry a change, give both calls its time."""
        body = {"item": item, "tags": tags, **details, "modified": _modified(details.get("modified"))}
        return self.request(replies.WrittenPost, "POST", _of(user, "/posts"), body)

    def write_posts(self, user: str, posts: Iterable[PostWrite], *, modified: Moment | None = None) -> replies.Written:
        body = {"modified": _modified(modified), "posts": list(posts)}
        return self.request(replies.Written, "POST", _of(user, "/posts/batch"), body)

    def write_posts_of_users(
        self, posts: Iterable[UserPostWrite], *, modified: Moment | None = None
    ) -> replies.Written:
        body = {"modified": _modified(modified), "posts": list(posts)}
        return self.request(replies.Written, "POST", "/posts/batch", body)

    def replace_posts(
        self,
        user: str,
        posts: Iterable[PostWrite | replies.Post],
        *,
        dry_run: bool = False,
        modified: Moment | None = None,
    ) -> replies.Replaced:
        body = {"modified": _modified(modified), "posts": list(posts)}
        return self.request(replies.Replaced, "PUT", _of(user, "/posts"), body, dry_run=dry_run)

    def posts(self, user: str, *, untagged: bool = False, page_size: int = 500) -> Iterator[replies.Post]:
        """All of the user's posts, the last created first, fetched a page at a time."""
        path, cursor = _of(user, "/posts"), None
        while True:
            page: replies.PostPage = self.request(
                replies.PostPage, "GET", path, limit=page_size, cursor=cursor, untagged=untagged
            )
            yield from page["posts"]
            if (cursor := page["next"]) is None:
                return

    def get_post(self, user: str, item: str) -> replies.Post | None:
        return next(iter(self.request(replies.PostPage, "GET", _of(user, "/posts"), item=item)["posts"]), None)

    def search_posts(self, user: str, q: str = "", *, page_size: int = 500) -> Iterator[replies.ListedPost]:
        """The user's posts that hold every word of `q`, the last created first."""
        cursor: str | None = ""
        while cursor is not None:
            page = self.request(replies.ListedPosts, "GET", _of(user, "/library"), q=q, limit=page_size, cursor=cursor)
            yield from page["posts"]
            cursor = page["next"]

    def backlog(
        self, user: str, *, rejected: bool = False, limit: int | None = None, cursor: str | None = None
    ) -> replies.Backlog:
        return self.request(
            replies.Backlog, "GET", _of(user, "/backlog"), rejected=rejected, limit=limit, cursor=cursor
        )

    def reject_tags(self, user: str, item: str, tags: list[str]) -> None:
        self.request(object, "PUT", _of(user, "/rejections"), {"item": item, "tags": tags})

    def forget_rejection(self, user: str, item: str) -> None:
        self.request(object, "DELETE", _of(user, "/rejections"), item=item)

    def delete_post(self, user: str, item: str, *, modified: Moment | None = None) -> bool:
        path = _of(user, "/posts")
        return self.request(replies.Deleted, "DELETE", path, item=item, modified=_modified(modified))["deleted"]

    def erase_user(self, user: str, *, modified: Moment | None = None) -> bool:
        return self.request(replies.Deleted, "DELETE", _of(user, ""), modified=_modified(modified))["deleted"]

    def write_items(self, entries: Iterable[Entry]) -> None:
        self.request(object, "POST", "/items", {"items": list(entries)})

    def get_item(self, item: str) -> replies.Item:
        return self.request(replies.Item, "GET", "/items", item=item)

    def delete_item(self, item: str) -> bool:
        return self.request(replies.Deleted, "DELETE", "/items", item=item)["deleted"]

    def hide_item(self, item: str, hidden: bool = True) -> None:
        self.request(object, "PUT" if hidden else "DELETE", "/items/hidden", item=item)

    def hidden_items(self) -> list[str]:
        return self.request(replies.ItemNames, "GET", "/items/hidden")["items"]

    def record_views(self, user: str, items: list[str], kind: Literal["shown", "opened"] = "shown") -> None:
        self.request(object, "POST", _of(user, "/views"), {"items": items, "kind": kind})

    def forget_views(self, user: str) -> bool:
        return self.request(replies.Deleted, "DELETE", _of(user, "/views"))["deleted"]

    def dismiss_item(self, user: str, item: str, dismissed: bool = True) -> None:
        self.request(object, "PUT" if dismissed else "DELETE", _of(user, "/dismissals"), item=item)

    def dismissed_items(self, user: str) -> list[str]:
        return self.request(replies.ItemNames, "GET", _of(user, "/dismissals"))["items"]

    def tags(self, q: str = "", *, user: str | None = None, **paging: Unpack[Paging]) -> TagPage:
        return self.request(TagPage, "GET", "/tags", q=q, user=user, **paging)

    def related_tags(self, tag: str, *, user: str | None = None, n: int | None = None) -> RelatedTags:
        return self.request(RelatedTags, "GET", "/tags/related", tag=tag, user=user, n=n)

    def duplicate_tags(self, *, user: str | None = None, **paging: Unpack[Paging]) -> DuplicatePage:
        return self.request(DuplicatePage, "GET", "/tags/duplicates", user=user, **paging)

    def rules(
        self,
        granularity: Granularity = "canonical",
        *,
        user: str | None = None,
        stereotype: int | None = None,
        tag: str | None = None,
        **paging: Unpack[Paging],
    ) -> RulePage:
        return self.request(
            RulePage, "GET", "/rules", granularity=granularity, user=user, stereotype=stereotype, tag=tag, **paging
        )

    def profile(self, user: str) -> Profile:
        return self.request(Profile, "GET", _of(user, "/profile"))

    def users(self, q: str = "", **paging: Unpack[Paging]) -> UserPage:
        return self.request(UserPage, "GET", "/users", q=q, **paging)

    def merge_tags(self, tags: list[str], into: str) -> replies.Merge:
        return self.request(replies.Merge, "POST", "/admin/tags/merge", {"tags": tags, "into": into})

    def merges(self) -> list[replies.Merge]:
        return self.request(replies.Merges, "GET", "/admin/tags/merges")["merges"]

    def undo_merge(self, id: int) -> None:
        self.request(object, "DELETE", f"/admin/tags/merges/{id:d}")

    def vocabulary(self) -> replies.Vocabulary:
        return self.request(replies.Vocabulary, "GET", "/admin/vocabulary")

    def put_vocabulary(
        self, tags: Mapping[str, str | None] | Iterable[str] = (), *, closed: bool = False, blocked: Iterable[str] = ()
    ) -> replies.Vocabulary:
        """Replace the site's vocabulary. `tags` are the official ones, alone or each with its description."""
        described = tags if isinstance(tags, Mapping) else dict.fromkeys(tags)
        official = [{"tag": tag, "description": description} for tag, description in described.items()]
        body = {"tags": official, "closed": closed, "blocked": list(blocked)}
        return self.request(replies.Vocabulary, "PUT", "/admin/vocabulary", body)

    def own_key(self) -> replies.OwnKey:
        return self.request(replies.OwnKey, "GET", "/key")

    def create_key(
        self,
        scope: Scope,
        *,
        user: str | None = None,
        expires_in: float | None = None,
        label: str | None = None,
        site: str | None = None,
    ) -> replies.NewKey:
        body = {"scope": scope, "user": user, "expires_in": expires_in, "label": label, "site": site}
        return self.request(replies.NewKey, "POST", "/admin/keys", body)

    def keys(self, site: str | None = None) -> list[replies.Key]:
        return self.request(replies.Keys, "GET", "/admin/keys", site=site)["keys"]

    def revoke_key(self, id: int, site: str | None = None) -> None:
        self.request(object, "DELETE", f"/admin/keys/{id:d}", site=site)

    def create_site(self, site: str) -> replies.Site:
        return self.request(replies.Site, "POST", "/admin/sites", {"site": site})

    def sites(self) -> list[replies.Site]:
        return self.request(replies.Sites, "GET", "/admin/sites")["sites"]

    def delete_site(self, site: str) -> None:
        self.request(object, "DELETE", f"/admin/sites/{check_site(site)}")

    def connectors(self, user: str | None = None) -> list[replies.Connector]:
        path = "/admin/connectors" if user is None else _of(user, "/connectors")
        return self.request(replies.Connectors, "GET", path)["connectors"]

    def forget_connector(self, user: str, name: str) -> bool:
        return self.request(replies.Deleted, "DELETE", _of_connector(user, name))["deleted"]

    def start_connector_pass(
        self, user: str, name: str, host: str, url: str, *, create: bool = True, anew: bool = False
    ) -> replies.ConnectorPass:
        body = {"host": host, "url": url, "create": create, "anew": anew}
        return self.request(replies.ConnectorPass, "POST", f"{_of_connector(user, name)}/pass", body)

    def save_connector_pass(
        self, user: str, name: str, lease: str, memory: dict[str, str | None], run: replies.ConnectorRun | None = None
    ) -> None:
        self.request(object, "PUT", f"{_of_connector(user, name)}/pass", {"lease": lease, "memory": memory, "run": run})

    def prepare_backlog(self, user: str) -> bool:
        return self.request(replies.Prepared, "POST", _of(user, "/backlog/preparation"))["ready"]

    def propose_tags(
        self, user: str, pages: Iterable[Page], **proposing: Unpack[Proposing]
    ) -> dict[str, list[TagSuggestion]]:
        body = {"pages": list(pages), **proposing}
        return self.request(replies.Proposals, "POST", _of(user, "/backlog/proposals"), body)["tags"]

    def retrain(self) -> replies.Job:
        return self.request(replies.Job, "POST", "/admin/retrain")

    def job(self, id: int) -> replies.Job:
        return self.request(replies.Job, "GET", f"/admin/jobs/{id:d}")

    def jobs(self, limit: int = 50) -> list[replies.Job]:
        return self.request(replies.Jobs, "GET", "/admin/jobs", limit=limit)["jobs"]

    def wait_for_job(self, id: int, timeout: float = 3600) -> replies.Job:
        """The job, once it has succeeded or failed."""
        deadline = time.monotonic() + timeout
        while (job := self.job(id))["state"] in ("queued", "running"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"job {id} is still {job['state']}")
            time.sleep(0.25)
        return job

    def models(self) -> list[replies.Model]:
        return self.request(replies.Models, "GET", "/admin/models")["models"]

    def roll_back(self, to: int | None = None) -> replies.Model:
        return self.request(replies.Model, "POST", "/admin/models/rollback", {"to": to})

    def status(self) -> replies.Status:
        return self.request(replies.Status, "GET", "/admin/status")


def _modified(moment: Moment | None) -> float | str:
    if moment is None:
        return time.time()
    return moment.isoformat() if isinstance(moment, datetime) else moment


def _of(user: str, rest: str) -> str:
    """The ids `.` and `..` are refused here, because httpx would resolve them to another route."""
    return f"/users/{quote(check_user(user), safe='')}{rest}"


def _of_connector(user: str, name: str) -> str:
    """Dots are escaped too, or the name `..` would turn forgetting a connector into erasing its user."""
    return _of(user, "/connectors/" + quote(name, safe="").replace(".", "%2E"))
