"""Merging tags. A merge is an alias that rewrites no post, so it can be undone."""

from typing import cast

from pydantic import ConfigDict, Field

from tagwise import limits, replies
from tagwise.api import rendering
from tagwise.api.call import Call
from tagwise.api.fields import Body, IdInPath, Tag
from tagwise.api.routing import Router, needs
from tagwise.services import merges

router = Router("Tags")


class MergeBody(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"tags": ["ad tech", "ad-tech"], "into": "adtech"}]})

    tags: list[Tag] = Field(min_length=1, max_length=limits.MAX_TAGS_PER_MERGE, fail_fast=True)
    into: Tag


@router.post("/admin/tags/merge", status_code=201)
@needs("admin", errors=(404, 409))
async def merge_tags(call: Call, body: MergeBody) -> replies.NewMerge:
    """Treat these tags as another, in stored posts and in later writes. At least one must be in use."""
    merge = await call.replica.write(merges.merge_tags, body.tags, body.into)
    await call.replica.settle()
    reply = cast(replies.NewMerge, rendering.merge(merge))
    if merge.unused:
        reply["unused"] = list(merge.unused)
    return reply


@router.get("/admin/tags/merges")
@needs("admin")
async def list_merges(call: Call) -> replies.Merges:
    """List the merges in force."""
    return {"merges": [rendering.merge(merge) for merge in await call.replica.read(merges.list_merges)]}


@router.delete("/admin/tags/merges/{id}", status_code=204)
@needs("admin")
async def undo_merge(call: Call, id: IdInPath) -> None:
    """Undo a merge. Every post counts with its tags as they were typed."""
    await call.replica.write(merges.undo_merge, id)
    await call.replica.settle()
