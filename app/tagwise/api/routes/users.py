"""Reading what is known of users."""

import time
from typing import Annotated

from fastapi import Query
from pydantic import Field
from starlette.responses import Response

from tagwise import limits
from tagwise.api.call import Call
from tagwise.api.fields import UserInPath
from tagwise.api.openapi import example_answer
from tagwise.api.rendering import as_json
from tagwise.api.routes.vocabulary import EXAMPLE_RULE, Paged
from tagwise.api.routing import Router, needs
from tagwise.core.insight import search
from tagwise.core.insight.profile import profile_of
from tagwise.core.insight.shapes import Profile, UserPage, UserSummary

router = Router("Users")

_USER: UserSummary = {"user": "user-001", "posts": 50, "tag_count": 140, "granularity": "stereotype"}
_USERS: UserPage = {"users": [_USER], "total": 150, "next": 1}
_PROFILE: Profile = {
    **_USER,
    "private_posts": 4,
    "distinct_tags": 31,
    "thresholds": {"stereotype": 20, "individual": 200},
    "next_level": {"granularity": "individual", "remaining": 60},
    "stereotype": {"id": 2, "tags": ["python", "databases"]},
    "community": {"id": 0, "tags": ["fastapi", "postgresql"]},
    "top_tags": [{"tag": "python", "posts": 42}],
    "recent_interests": [{"tag": "python", "weight": 0.7}],
    "timeline": {
        "period": "day",
        "starts": ["2026-01-05T00:00:00Z", "2026-01-06T00:00:00Z"],
        "posts": [30, 20],
        "series": [{"tag": "python", "posts": [28, 14]}],
    },
    "rules": [EXAMPLE_RULE],
    "model": 12,
}


class UserSearch(Paged):
    q: str = Field(
        default="", max_length=limits.MAX_USER_LENGTH, description="A part of the id. A to Z match in either case."
    )


@router.get("/users/{user}/profile", response_model=Profile, responses=example_answer(_PROFILE))
@needs("read")
async def get_profile(call: Call, user: UserInPath) -> Response:
    """Describe a user: their granularity, groups, interests and own rules. Their private posts count."""
    return as_json(profile_of(call.replica.engine, user, time.time()))


@router.get("/users", response_model=UserPage, responses=example_answer(_USERS))
@needs("admin")
async def list_users(call: Call, query: Annotated[UserSearch, Query()]) -> Response:
    """List or search the users who have posts: an exact match first, then the highest tag counts."""
    return as_json(search.list_users(call.replica.engine, query.q, query.n, query.offset))
