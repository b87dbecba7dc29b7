"""Recommending items."""

import time
from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import Response

from tagwise import limits
from tagwise.api import fields
from tagwise.api.call import Call
from tagwise.api.fields import EXAMPLE_ITEM, Body, Item, Moment, Share, Tags, UserInPath
from tagwise.api.openapi import example_answer
from tagwise.api.rendering import as_json
from tagwise.api.routing import Router, needs
from tagwise.core.items.queries import ItemAnswer, ItemFilter, ItemQuery

router = Router("Item recommendations")

_ANSWER: ItemAnswer = {
    "items": [
        {
            "item": EXAMPLE_ITEM,
            "title": "A FastAPI tutorial",
            "score": 0.31,
            "reason": {"kind": "tags", "text": "Tagged “python”, which fits your interests"},
        }
    ],
    "granularity": "individual",
    "model": 12,
}
RESPONSES = example_answer(_ANSWER)


class Listing(BaseModel):
    """Which part of a ranking is wanted."""

    n: int = Field(default=70, ge=1, le=limits.MAX_RECOMMENDATIONS)
    offset: int = Field(
        default=0, ge=0, le=limits.MAX_RECOMMENDATIONS, description="How many of the best items to skip."
    )
    require_tags: Tags = Field(default_factory=list, description="Only items that have all of these tags.")
    exclude_tags: Tags = Field(default_factory=list, description="No item that has any of these tags.")
    exclude_items: fields.ItemFilter = Field(default_factory=list, description="None of these items.")
    include_items: fields.ItemFilter | None = Field(
        default=None, description="Only these items, such as those that the user may read. An empty list allows none."
    )
    since: Moment | None = Field(default=None, description="Only items that were new at this time or later.")

    def only(self) -> ItemFilter | None:
        lists = self.require_tags, self.exclude_tags, self.exclude_items
        narrowed = any(lists) or self.include_items is not None or self.since is not None
        return ItemFilter(*lists, self.include_items, self.since) if narrowed else None


class Selection(Listing):
    diversity: Share = Field(default=0.0, description="Higher values trade score for items that are less alike.")


class Ranking(Selection):
    strategy: Literal["blend", "recency"] = Field(
        default="blend", description="`recency` uses tag recency and TF-IIF alone."
    )
    alpha: Share | None = Field(default=None, description="For `recency`: 1 ignores recency. The model's by default.")

    def query(self, user: str) -> ItemQuery:
        return ItemQuery(
            user, time.time(), self.n, self.offset, self.strategy, self.alpha, self.diversity, only=self.only()
        )


class RankingBody(Body, Ranking):
    model_config = ConfigDict(json_schema_extra={"examples": [{"n": 10, "exclude_items": [EXAMPLE_ITEM]}]})


class Visitor(Body, Selection):
    model_config = ConfigDict(json_schema_extra={"examples": [{"items": [EXAMPLE_ITEM], "tags": ["python"], "n": 10}]})

    items: list[Item] = Field(
        default_factory=list, max_length=limits.MAX_BATCH, fail_fast=True, description="Items that the visitor liked."
    )
    tags: Tags = Field(default_factory=list, description="Tags that interest the visitor.")

    def query(self) -> ItemQuery:
        query = ItemQuery(None, time.time(), self.n, self.offset, diversity=self.diversity, only=self.only())
        query.items, query.tags = self.items, self.tags
        return query


def _recommend(call: Call, query: ItemQuery) -> Response:
    answer = call.replica.engine.recommend(query)
    call.context.metrics.items_served(query.user, answer)
    return as_json(answer)


@router.get("/users/{user}/recommendations", response_model=ItemAnswer, responses=RESPONSES)
@needs("read", direct=Ranking)
async def recommend_items(call: Call, user: UserInPath, ranking: Annotated[Ranking, Query()]) -> Response:
    """Recommend items that the user has not posted or dismissed. Repeat a filter's parameter for each value."""
    return _recommend(call, ranking.query(user))


@router.post("/users/{user}/recommendations", response_model=ItemAnswer, responses=RESPONSES)
@needs("read", direct=RankingBody)
async def recommend_items_filtered(call: Call, user: UserInPath, ranking: RankingBody = RankingBody()) -> Response:  # noqa: B008
    """The same as the GET, for filters that are too long for an address. It changes nothing."""
    return _recommend(call, ranking.query(user))


@router.post("/recommendations", response_model=ItemAnswer, responses=RESPONSES)
@needs("read", bound_keys=True)
async def recommend_for_visitor(call: Call, visitor: Visitor) -> Response:
    """Recommend public items to somebody without an account, from a few items or tags. Nothing is stored."""
    return _recommend(call, visitor.query())
