"""Writing, reading and deleting posts. A write is committed, and shows in this process's answers, before its reply."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Annotated, TypeVar

from fastapi import Query
from pydantic import ConfigDict, Field, SkipValidation, ValidationError
from starlette.responses import Response

from tagwise import limits, replies
from tagwise.api import rendering
from tagwise.api.call import Call
from tagwise.api.fields import EXAMPLE_ITEM, Body, Item, ItemInQuery, Moment, Tags, Text, Title, User, UserInPath
from tagwise.api.problems import as_request_error
from tagwise.api.routing import Router, needs
from tagwise.api.throttle import WEIGHT_A_TOKEN
from tagwise.errors import NotFound
from tagwise.records import Deletion, Post, PostWrite
from tagwise.services import posts
from tagwise.services.writing import erasing, steps
from tagwise.services.writing.checking import POST_WEIGHT, weight

router = Router("Posts")

Checked = TypeVar("Checked", bound=Body)
_POSTS_A_TURN = 32
_MODIFIED = "When the change was made at the host. It loses to a newer write, deletion or erasure."
Modified = Annotated[Moment | None, Field(description=_MODIFIED)]
ModifiedInQuery = Annotated[Moment | None, Query(description=_MODIFIED)]


class PostBody(Body):
    """A field that is left out or null keeps its stored value."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"item": EXAMPLE_ITEM, "tags": ["python"], "title": "A FastAPI tutorial"}]}
    )

    item: Item
    tags: Tags | None = Field(default=None, description="These replace the stored tags.")
    timestamp: Moment | None = Field(default=None, description="Now by default for a new post.")
    title: Title | None = Field(default=None, description="An empty string clears it. It never changes the catalogue.")
    text: Text | None = Field(default=None, description="An empty string clears it.")
    private: bool | None = Field(default=None, description="For a new post, TAGWISE_DEFAULT_PRIVATE by default.")
    machine_tags: Tags | None = Field(
        default=None, description="Stored, but not learned from until they come back in `tags`."
    )
    modified: Modified = None

    def write(self, modified: float | None = None) -> PostWrite:
        fields = self.tags, self.timestamp, self.title, self.text, self.private, self.machine_tags
        return PostWrite(self.item, *fields, modified if self.modified is None else self.modified)


class UserPost(PostBody):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"user": "user-001", "item": EXAMPLE_ITEM, "tags": ["python"]}]}
    )

    user: User


class Batch(Body):
    modified: Moment | None = Field(default=None, description="For each change that has no `modified` of its own.")


class PostBatch(Batch):
    posts: list[SkipValidation[PostBody]] = Field(max_length=limits.MAX_BATCH)


class MixedBatch(Batch):
    posts: list[SkipValidation[UserPost]] = Field(max_length=limits.MAX_BATCH)


class AllPosts(Batch):
    posts: list[SkipValidation[PostBody]] = Field(max_length=limits.MAX_REPLACE)


async def _checked(model: type[Checked], unchecked: Sequence[object]) -> AsyncIterator[Checked]:
    """Validating a whole library in one call would hold up every prediction for seconds."""
    for at, post in enumerate(unchecked):
        try:
            yield model.model_validate(post)
        except ValidationError as error:
            raise as_request_error(error, "body", "posts", at) from None
        if isinstance(post, dict):
            post.clear()  # The request keeps its body, and a collection would take longer for it.
        if at % _POSTS_A_TURN == 0:
            await asyncio.sleep(0)


def _paid(call: Call, work: int, large: bool = False) -> AbstractAsyncContextManager[None]:
    """Charge a bound key for a write, and have a large one wait for the same user's others."""
    call.charge(work // WEIGHT_A_TOKEN)
    if call.key.user is not None and (large or work >= WEIGHT_A_TOKEN):
        return call.context.throttle.turn(call.key.user)
    return nullcontext()


@router.post("/users/{user}/posts", response_model=replies.WrittenPost)
@needs("write", direct=PostBody)
async def write_post(call: Call, user: UserInPath, post: PostBody) -> Response:
    """Create the user's post on an item, or replace its tags. The answer is the post as it now stands."""
    write = post.write()
    async with _paid(call, weight(write)):
        outcome = await call.replica.committer.commit(user, write)
    reply = rendering.post(outcome.after or Post(user, post.item, private=True))
    return rendering.as_json({**reply, "ignored": True, "deleted": not outcome.after} if outcome.ignored else reply)


@router.post("/users/{user}/posts/batch")
@needs("write", max_body=limits.MAX_BATCH_BYTES)
async def write_posts(call: Call, user: UserInPath, batch: PostBatch) -> replies.Written:
    """Write many posts of one user: all of them, or none."""
    return await _write(call, [(user, post.write(batch.modified)) async for post in _checked(PostBody, batch.posts)])


@router.post("/posts/batch")
@needs("write", max_body=limits.MAX_BATCH_BYTES)
async def write_posts_of_users(call: Call, batch: MixedBatch) -> replies.Written:
    """Write posts of any users: all of them, or none. A line of `tagwise export` is such a post."""
    writes = [(post.user, post.write(batch.modified)) async for post in _checked(UserPost, batch.posts)]
    return await _write(call, writes)


async def _write(call: Call, writes: Sequence[tuple[str, PostWrite]]) -> replies.Written:
    writing = steps.write_batch(call.replica.db, writes, default_private=call.context.settings.default_private)
    async with _paid(call, sum(weight(write) for _, write in writes), large=True):
        return rendering.written(await call.replica.committer.run(writing))


@router.put("/users/{user}/posts")
@needs("write", max_body=limits.MAX_REPLACE_BYTES)
async def replace_posts(
    call: Call,
    user: UserInPath,
    wanted: AllPosts,
    dry_run: Annotated[bool, Query(description="Report what would change, and change nothing.")] = False,
) -> replies.Replaced:
    """Write these posts and delete the user's others: all of it, or none."""
    writes = [post.write(wanted.modified) async for post in _checked(PostBody, wanted.posts)]
    private = call.context.settings.default_private
    replacing = steps.replace_posts(
        call.replica.db, user, writes, default_private=private, dry_run=dry_run, modified=wanted.modified
    )
    async with _paid(call, POST_WEIGHT * len(writes) + sum(len(write.tags or ()) for write in writes), large=True):
        done = await call.replica.committer.run(replacing)
    call.charge(POST_WEIGHT * done.deleted // WEIGHT_A_TOKEN)
    return {**rendering.written(done), "deleted": done.deleted, "deleted_items": done.deleted_items, "dry_run": dry_run}


@router.get("/users/{user}/posts")
@needs("read")
async def list_posts(
    call: Call,
    user: UserInPath,
    limit: Annotated[int, Query(ge=1, le=limits.MAX_PAGE)] = 100,
    cursor: Annotated[str | None, Query(max_length=100, description="The `next` of the page before.")] = None,
    untagged: Annotated[bool, Query(description="Only posts without tags.")] = False,
    item: Annotated[Item | None, Query(description="Only the post on this item, if there is one.")] = None,
) -> replies.PostPage:
    """List the user's posts, private ones included, the last created first."""
    if item is None:
        page = await call.replica.read(posts.list_posts, user, limit=limit, cursor=cursor, untagged=untagged)
        return {"posts": [rendering.post(post) for post in page.posts], "next": page.next}
    try:
        post = await call.replica.read(posts.get_post, user, item)
    except NotFound:
        return {"posts": [], "next": None}
    return {"posts": [] if untagged and post.tags else [rendering.post(post)], "next": None}


@router.delete("/users/{user}/posts")
@needs("write")
async def delete_post(
    call: Call, user: UserInPath, item: ItemInQuery, modified: ModifiedInQuery = None
) -> replies.DeletedPost:
    """Delete the user's post on an item. With `modified`, it is safe to repeat at any later time."""
    done = (await call.replica.committer.commit(user, Deletion(item, modified))).as_deleted()
    if done.ignored:
        return {"deleted": False, "ignored": True, "post": rendering.post(done.post) if done.post else None}
    return {"deleted": done.deleted}


@router.delete("/users/{user}")
@needs("write")
async def erase_user(call: Call, user: UserInPath, modified: ModifiedInQuery = None) -> replies.Erased:
    """Erase the user: their posts, dismissals and bound keys, and their rows in every model.

    With `modified`, a repeat is ignored, and so spares a user who has come back since.
    """
    done = await call.replica.committer.run(erasing.erase_user(call.replica.db, user, modified))
    return {"deleted": False, "ignored": True} if done.ignored else {"deleted": done.deleted}
