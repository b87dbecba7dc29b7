"""What a person needs to look after their own posts: finding them, and reviewing the untagged ones."""

from typing import Annotated

from fastapi import Query
from pydantic import ConfigDict, Field

from tagwise import limits, replies
from tagwise.api import rendering
from tagwise.api.call import Call
from tagwise.api.fields import EXAMPLE_ITEM, Body, Item, ItemInQuery, Tags, UserInPath
from tagwise.api.routing import Router, needs
from tagwise.services import backlog, listing

router = Router("Posts")

_CHARACTERS_A_TOKEN = 20_000
Limit = Annotated[int, Query(ge=1, le=limits.MAX_PAGE)]
Cursor = Annotated[str | None, Query(max_length=100, description="The `next` of the page before.")]


class Rejection(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"item": EXAMPLE_ITEM, "tags": ["django"]}]})

    item: Item
    tags: Tags = Field(description="These replace the tags that were rejected before. There may be none.")


def _rendered(entries: list[listing.Listed]) -> list[replies.ListedPost]:
    return [
        {**rendering.post(entry.post), "catalogue_title": entry.catalogue_title, "rejected_tags": entry.rejected_tags}
        for entry in entries
    ]


@router.get("/users/{user}/library")
@needs("read")
async def search_posts(
    call: Call,
    user: UserInPath,
    q: Annotated[str, Query(max_length=limits.MAX_TAG_LENGTH, description="Case and accents do not matter.")] = "",
    limit: Limit = 100,
    cursor: Cursor = None,
) -> replies.ListedPosts:
    """List the user's posts that have every word of `q` in their title, address, tags or text."""
    found = await call.replica.read(listing.search_posts, user, q, limit=limit, cursor=cursor)
    call.charge(found.characters // _CHARACTERS_A_TOKEN)
    return {"posts": _rendered(found.posts), "next": found.next}


@router.get("/users/{user}/backlog")
@needs("read")
async def list_backlog(
    call: Call,
    user: UserInPath,
    rejected: Annotated[bool, Query(description="List the posts that a rejection has set aside.")] = False,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> replies.Backlog:
    """List the user's untagged posts that wait for review, the last created first."""
    page = await call.replica.read(backlog.list_backlog, user, limit=limit, cursor=cursor, rejected=rejected)
    return {"posts": _rendered(page.posts), "next": page.next, "waiting": page.waiting, "rejected": page.rejected}


@router.put("/users/{user}/rejections", status_code=204)
@needs("write", errors=(404,))
async def reject_tags(call: Call, user: UserInPath, rejection: Rejection) -> None:
    """Set a post aside from the backlog, and keep these tags from being written to it as machine tags."""
    await call.replica.write(backlog.reject_tags, user, rejection.item, rejection.tags)


@router.delete("/users/{user}/rejections", status_code=204)
@needs("write")
async def forget_rejection(call: Call, user: UserInPath, item: ItemInQuery) -> None:
    """Let a post wait for review again, with no tag rejected."""
    await call.replica.write(backlog.forget_rejection, user, item)
