"""What else is like an item or a draft, and who would want an item."""

import time
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import Response

from tagwise import limits
from tagwise.api.call import Call
from tagwise.api.fields import EXAMPLE_ITEM, Body, Item, Tags, Text, Title, User
from tagwise.api.rendering import as_json
from tagwise.api.routes.recommendations import RESPONSES, Listing
from tagwise.api.routing import Router, needs
from tagwise.core.items.queries import Audience, AudienceQuery, ItemAnswer, SimilarQuery
from tagwise.core.text.passages import Page
from tagwise.errors import Invalid

router = Router("Item recommendations")


class Search(Listing):
    n: int = Field(default=20, ge=1, le=limits.MAX_RECOMMENDATIONS)
    user: User | None = Field(
        default=None, description="The asker, whose private posts count too. A bound key's own user."
    )
    own_only: bool = Field(default=False, description="Search the asker's own library.")

    def query(self, call: Call, item: str | None) -> SimilarQuery:
        user = call.viewer(self.user)
        if self.own_only and user is None:
            raise Invalid("is needed with own_only", "user")
        return SimilarQuery(item, user, self.own_only, self.n, self.offset, self.only())


class Likeness(Search):
    item: Item = Field(examples=[EXAMPLE_ITEM])


class Draft(Body, Search):
    model_config = ConfigDict(json_schema_extra={"examples": [{"title": "How do I deploy a Python API?", "n": 5}]})

    title: Title | None = Field(default=None, description="A draft's title, or the words to search for.")
    text: Text | None = None
    tags: Tags = Field(default_factory=list)


class Wanted(BaseModel):
    item: Item = Field(examples=[EXAMPLE_ITEM])
    n: int = Field(default=20, ge=1, le=limits.MAX_RECOMMENDATIONS)


@router.get("/items/similar", response_model=ItemAnswer, responses=RESPONSES)
@needs("read", bound_keys=True)
async def similar_items(call: Call, likeness: Annotated[Likeness, Query()]) -> Response:
    """Find items like one item, among everybody's public posts or in one user's own library."""
    return as_json(call.replica.engine.similar_items(likeness.query(call, likeness.item)))


@router.post("/items/similar", response_model=ItemAnswer, responses=RESPONSES)
@needs("read", bound_keys=True)
async def similar_to_draft(call: Call, draft: Draft) -> Response:
    """Find items like a draft, or search by meaning. Nothing is stored, and an empty draft finds nothing."""
    query = draft.query(call, None)
    query.title, query.text, query.tags = draft.title, draft.text, draft.tags
    query.vector = await call.replica.meaning.vector(query.user or "", Page(draft.title, None, draft.text))
    return as_json(call.replica.engine.similar_items(query))


@router.get("/items/audience", response_model=Audience)
@needs("read")
async def item_audience(call: Call, wanted: Annotated[Wanted, Query()]) -> Response:
    """Find the users most likely to want an item, by their public posts. Those who know it already are left out."""
    return as_json(call.replica.engine.audience(AudienceQuery(wanted.item, time.time(), wanted.n)))
