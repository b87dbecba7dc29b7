"""What a user was shown and what they opened, so that their feed moves on."""

from typing import Literal

from pydantic import ConfigDict, Field

from tagwise import limits, replies
from tagwise.api.call import Call
from tagwise.api.fields import EXAMPLE_ITEM, Body, Item, UserInPath
from tagwise.api.routing import Router, needs
from tagwise.services import views

router = Router("Item recommendations")


class Views(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"items": [EXAMPLE_ITEM], "kind": "shown"}]})

    items: list[Item] = Field(max_length=limits.MAX_BATCH, fail_fast=True)
    kind: Literal["shown", "opened"] = Field(
        default="shown", description="A shown item sinks for a week. An opened one is not offered for 90 days."
    )


@router.post("/users/{user}/views", status_code=204)
@needs("write")
async def record_views(call: Call, user: UserInPath, seen: Views) -> None:
    """Record items that this user was shown, or opened. Views change no other user's answers."""
    await call.replica.write(views.record_views, user, seen.items, seen.kind == "opened")


@router.delete("/users/{user}/views")
@needs("write")
async def forget_views(call: Call, user: UserInPath) -> replies.Deleted:
    """Forget all of this user's views."""
    return {"deleted": await call.replica.write(views.forget_views, user)}
