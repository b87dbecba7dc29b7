"""Reading the vocabulary and the rules."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field
from starlette.responses import Response

from tagwise import limits
from tagwise.api.call import Call
from tagwise.api.fields import Tag, User
from tagwise.api.openapi import example_answer
from tagwise.api.rendering import as_json
from tagwise.api.routing import Router, needs
from tagwise.core.insight import duplicates, related, rules, search
from tagwise.core.insight.shapes import DuplicatePage, RelatedTags, Rule, RulePage, TagPage
from tagwise.core.model.granularity import Granularity
from tagwise.errors import Invalid

router = Router("Tags")

EXAMPLE_RULE: Rule = {"antecedent": ["python", "web"], "consequent": "fastapi", "confidence": 0.62, "posts": 31}
_TAGS: TagPage = {"tags": [{"tag": "python", "posts": 120}], "total": 431, "next": 1}
_RELATED: RelatedTags = {
    "posts": 120,
    "sampled": None,
    "tags": [
        {
            "tag": "fastapi",
            "posts": 37,
            "score": 0.27,
            "reason": {"kind": "together", "text": "On 28% of posts tagged “python”, and 1% of all"},
        }
    ],
}
_DUPLICATES: DuplicatePage = {
    "groups": [
        {
            "tags": [{"tag": "adtech", "posts": 9}, {"tag": "ad tech", "posts": 2}],
            "into": "adtech",
            "reason": {"kind": "spelling", "text": "They differ only in separators or accents"},
        }
    ],
    "total": 3,
    "next": 1,
}
_RULES: RulePage = {
    "rules": [EXAMPLE_RULE],
    "next": 1,
    "granularity": "stereotype",
    "stereotype": 2,
    "stereotypes": 6,
    "model": 12,
}


class Paged(BaseModel):
    n: int = Field(default=50, ge=1, le=limits.MAX_PAGE)
    offset: int = Field(default=0, ge=0, lt=2**31, description="The `next` of the page before.")


class Asked(BaseModel):
    user: User | None = Field(
        default=None, description="The asker, whose private posts count too. A bound key's own user."
    )


class Browsing(Paged, Asked):
    pass


class TagSearch(Browsing):
    q: Tag = Field(default="", description="A part of the name. Case, accents and separators do not matter.")


class Relation(Asked):
    tag: Tag = Field(examples=["python"])
    n: int = Field(default=20, ge=1, le=limits.MAX_SUGGESTIONS)


class RuleSearch(Browsing):
    granularity: Granularity = "canonical"
    stereotype: int | None = Field(default=None, ge=0, lt=2**31, description="By default that of `user`.")
    tag: Tag | None = Field(default=None, description="Only rules with this tag on either side.")
    offset: int = Field(default=0, ge=0, le=limits.MAX_RULE_OFFSET, description="The `next` of the page before.")


@router.get("/tags", response_model=TagPage, responses=example_answer(_TAGS))
@needs("read", bound_keys=True)
async def list_tags(call: Call, query: Annotated[TagSearch, Query()]) -> Response:
    """List or search the tags in use: an exact match first, then the most used."""
    return as_json(search.list_tags(call.replica.engine, query.q, call.viewer(query.user), query.n, query.offset))


@router.get("/tags/related", response_model=RelatedTags, responses=example_answer(_RELATED))
@needs("read", bound_keys=True)
async def related_tags(call: Call, query: Annotated[Relation, Query()]) -> Response:
    """Find tags that are more common beside this tag than elsewhere, in the current posts."""
    return as_json(related.related_tags(call.replica.engine, query.tag, call.viewer(query.user), query.n))


@router.get("/tags/duplicates", response_model=DuplicatePage, responses=example_answer(_DUPLICATES))
@needs("read", bound_keys=True)
async def duplicate_tags(call: Call, query: Annotated[Browsing, Query()]) -> Response:
    """Find groups of tags that differ only in separators, accents or an English plural ending."""
    return as_json(duplicates.duplicate_tags(call.replica.engine, call.viewer(query.user), query.n, query.offset))


@router.get("/rules", response_model=RulePage, responses=example_answer(_RULES))
@needs("read", bound_keys=True)
async def list_rules(call: Call, query: Annotated[RuleSearch, Query()]) -> Response:
    """List everyone's, a stereotype's or a user's rules in the active model, the best supported first."""
    user = call.viewer(query.user)
    if query.stereotype is not None and query.granularity != "stereotype":
        raise Invalid("goes only with granularity=stereotype", "stereotype")
    if query.granularity != "canonical" and user is None and query.stereotype is None:
        raise Invalid("is needed for individual rules, and for a stereotype's unless `stereotype` is given", "user")
    engine = call.replica.engine
    page = rules.list_rules(engine, query.granularity, user, query.stereotype, query.tag, query.n, query.offset)
    if (page["next"] or 0) > limits.MAX_RULE_OFFSET:
        page["next"] = None
    return as_json(page)
