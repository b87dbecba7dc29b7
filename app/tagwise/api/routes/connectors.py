"""The connectors' last runs, and what `tagwise connect --service` needs of the service."""

import time
from typing import Annotated

from fastapi import Path
from pydantic import ConfigDict, Field

from tagwise import limits, replies
from tagwise.api.call import Call
from tagwise.api.fields import EXAMPLE_ITEM, Body, Item, Share, TagFilter, Text, Title, UserInPath
from tagwise.api.routing import Router, needs
from tagwise.api.throttle import BYTES_A_TOKEN
from tagwise.core.tags.queries import TagQuery
from tagwise.records import Post
from tagwise.services import autotagging, catching_up, connectors

router = Router("Connectors")

NameInPath = Annotated[str, Path(pattern=f"^{connectors.NAME}$", examples=["linkding"])]
Label = Annotated[str, Field(max_length=limits.MAX_LABEL_LENGTH)]


class PassStart(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"host": "linkding", "url": "https://links.example"}]})

    host: Label
    url: Item
    create: bool = Field(default=True, description="If false, a connector that does not exist is a 404.")
    anew: bool = Field(default=False, description="If false, a connector that has been erased is a 404.")


class PassProgress(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"lease": "5f0c", "memory": {"17": None}}]})

    lease: Label
    memory: dict[Label, str | None] = Field(
        default={},
        max_length=limits.MAX_BATCH,
        description="Entries to set. Null deletes one. Only one of a user's connectors may hold a key such as `@x`.",
    )
    run: replies.ConnectorRun | None = Field(default=None, description="How the pass went, once it has ended.")


class Page(Body):
    item: Item
    title: Title | None = None
    text: Text | None = None


class Proposing(Body):
    """The options are those of a prediction."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"pages": [{"item": EXAMPLE_ITEM, "title": "FastAPI"}]}]})

    pages: Annotated[list[Page], Field(max_length=limits.MAX_BATCH, fail_fast=True)]
    n: int = Field(default=5, ge=1, le=limits.MAX_SUGGESTIONS)
    min_score: Share = 0.5
    deny: TagFilter = []  # noqa: RUF012
    own_only: bool = False
    new_tags: bool = False
    spaces: bool = True


@router.get("/admin/connectors")
@needs("admin")
async def list_all_connectors(call: Call) -> replies.Connectors:
    """List every user's connectors, each with its last run."""
    return {"connectors": await call.replica.read(connectors.list_connectors)}


@router.get("/users/{user}/connectors")
@needs("read")
async def list_connectors(call: Call, user: UserInPath) -> replies.Connectors:
    """List the user's connectors, each with its last run."""
    return {"connectors": await call.replica.read(connectors.list_connectors, user)}


@router.delete("/users/{user}/connectors/{name}")
@needs("write")
async def forget_connector(call: Call, user: UserInPath, name: NameInPath) -> replies.Deleted:
    """Forget a connector and which tags it added. Its posts stay. It is safe to repeat."""
    return {"deleted": await call.replica.write(connectors.forget_connector, user, name)}


@router.post("/users/{user}/connectors/{name}/pass")
@needs("write", errors=(404,))
async def start_connector_pass(
    call: Call, user: UserInPath, name: NameInPath, start: PassStart
) -> replies.ConnectorPass:
    """Start a pass of `tagwise connect`: take the lease from any other pass, and read the connector's memory."""
    return await call.replica.write(connectors.start_pass, user, name, **start.model_dump())


@router.put("/users/{user}/connectors/{name}/pass", status_code=204)
@needs("write", max_body=limits.MAX_BATCH_BYTES, errors=(409,))
async def save_connector_pass(call: Call, user: UserInPath, name: NameInPath, progress: PassProgress) -> None:
    """Save what a pass has learned, if it still holds the lease."""
    await call.replica.write(connectors.save_pass, user, name, progress.lease, progress.memory, progress.run)


@router.post("/users/{user}/backlog/preparation")
@needs("write")
async def prepare_backlog(call: Call, user: UserInPath) -> replies.Prepared:
    """Queue a training if enough has changed, and say whether it and the user's vectors are done. Ask until they are.

    A key that is bound to a user cannot start one before TAGWISE_RETRAIN_INTERVAL_SECONDS have passed.
    """
    patient = call.key.user is not None
    training = await call.replica.write(catching_up.await_training, call.context.settings, patient=patient)
    return {"ready": not training and await catching_up.has_caught_up(call.replica, user)}


@router.post("/users/{user}/backlog/proposals")
@needs("read", max_body=limits.MAX_BATCH_BYTES)
async def propose_tags(call: Call, user: UserInPath, asked: Proposing) -> replies.Proposals:
    """Propose tags for pages as `tagwise autotag` does, and store nothing. Each counts towards a key's rate limit."""
    call.charge(len(asked.pages) * (1 + sum(map(len, asked.deny)) // BYTES_A_TOKEN))
    pages = [Post(user, page.item, title=page.title, text=page.text) for page in asked.pages]
    query = TagQuery(user, time.time(), **asked.model_dump(exclude={"pages"}))
    return {"tags": {each.item: each.tags for each in await autotagging.propose(call.replica, pages, query)}}
