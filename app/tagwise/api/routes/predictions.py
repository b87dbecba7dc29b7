"""Suggesting tags."""

import asyncio
import time
from typing import Annotated, Literal

from pydantic import ConfigDict, Field
from starlette.responses import Response

from tagwise import limits, replies
from tagwise.api.call import Call
from tagwise.api.fields import EXAMPLE_ITEM, Body, Moment, Share, Tag, TagFilter, Tags, Text, Title, UserInPath
from tagwise.api.openapi import example_answer
from tagwise.api.rendering import as_json
from tagwise.api.routing import Router, needs
from tagwise.core.tags.queries import TagAnswer, TagQuery

router = Router("Tag suggestions")

_ANSWER: TagAnswer = {
    "tags": [{"tag": "fastapi", "score": 0.62, "reason": {"kind": "recent", "text": "You used it recently"}}],
    "granularity": "stereotype",
    "model": 12,
}


class Prediction(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"item": EXAMPLE_ITEM, "title": "A FastAPI tutorial", "tags": ["python"]}]}
    )

    item: str | None = Field(default=None, max_length=limits.MAX_ITEM_LENGTH, description="The item, known or new.")
    title: Title | None = None
    text: Text | None = None
    tags: Tags | None = Field(
        default=None, description="Those already chosen. They fire rules and are not suggested back."
    )
    n: int = Field(default=5, ge=1, le=limits.MAX_SUGGESTIONS)
    at: Moment | None = Field(default=None, description="The moment of tagging, now by default. It sets decay.")
    strategy: Literal["blend", "rules"] = Field(default="blend", description="`rules` uses association rules alone.")
    prefix: Tag | None = Field(default=None, description="What is typed so far. Matches inside words and past a typo.")
    allow: TagFilter | None = Field(default=None, description="Suggest only these tags.")
    deny: TagFilter | None = Field(default=None, description="Never suggest these tags.")
    own_only: bool = Field(default=False, description="Suggest only tags that the user has used.")
    min_score: Share = Field(default=0.0, description="Leave out tags less probable than this.")
    spaces: bool = Field(default=True, description="False for a site whose tags cannot hold spaces.")
    new_tags: bool = Field(default=False, description="Also suggest words of the page that are not yet tags.")

    def query(self, user: str) -> TagQuery:
        return TagQuery(
            user=user,
            at=time.time() if self.at is None else self.at,
            item=self.item or None,
            title=self.title,
            text=self.text,
            tags=self.tags or (),
            n=self.n,
            strategy=self.strategy,
            prefix=self.prefix or None,
            allow=self.allow,
            deny=self.deny or (),
            own_only=self.own_only,
            min_score=self.min_score,
            spaces=self.spaces,
            new_tags=self.new_tags,
        )


class Predictions(Body):
    requests: Annotated[list[Prediction], Field(max_length=limits.MAX_BATCH, fail_fast=True)]


async def suggest(call: Call, query: TagQuery) -> TagAnswer:
    answer = await call.replica.suggest_tags(query)
    call.context.metrics.tags_served(query, answer)
    return answer


@router.post("/users/{user}/tags/predict", response_model=TagAnswer, responses=example_answer(_ANSWER))
@needs("read", direct=Prediction)
async def predict_tags(call: Call, user: UserInPath, prediction: Prediction = Prediction()) -> Response:  # noqa: B008
    """Suggest tags for a user to put on an item. Every field is optional, and an unknown user or item is no error."""
    return as_json(await suggest(call, prediction.query(user)))


@router.post(
    "/users/{user}/tags/predict/batch",
    response_model=replies.TagAnswers,
    responses=example_answer({"answers": [_ANSWER]}),
)
@needs("read", max_body=limits.MAX_BATCH_BYTES)
async def predict_tags_batch(call: Call, user: UserInPath, batch: Predictions) -> Response:
    """Answer many predictions at once. Each counts towards the rate limit of a user-bound key."""
    call.charge(len(batch.requests))
    answers = []
    for prediction in batch.requests:
        answers.append(await suggest(call, prediction.query(user)))
        # Somebody's keystroke may be waiting.
        await asyncio.sleep(0)
    return as_json({"answers": answers})
