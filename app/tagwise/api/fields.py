"""The types that requests are made of, each with its limit."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import Path, Query
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, WithJsonSchema, model_validator
from pydantic_core import PydanticCustomError

from tagwise import limits
from tagwise.records import EARLIEST, LATEST

EXAMPLE_ITEM = "https://example.org/fastapi-tutorial"
_MOST_FIELDS = 100
_DATETIME = TypeAdapter(datetime)


class Body(BaseModel):
    """A misspelt field is refused: ignoring `privat` would publish a post."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _is_small_object(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise PydanticCustomError("object_type", "Input should be a JSON object")
        # Each unknown field would cost an error of its own.
        if len(data) > _MOST_FIELDS:
            raise PydanticCustomError("too_many_fields", "Input has too many fields")
        return data


def _seconds(value: Any) -> Any:
    if isinstance(value, str):
        moment = _DATETIME.validate_python(value)
        value = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if isinstance(value, int | float) and not EARLIEST <= value <= LATEST:
        raise PydanticCustomError("time_range", "Input should be ISO 8601 or Unix seconds in the years 1 to 9999")
    return value


Moment = Annotated[
    float,
    BeforeValidator(_seconds),
    WithJsonSchema(
        {
            "anyOf": [
                {"type": "string", "format": "date-time"},
                {"type": "number", "minimum": EARLIEST, "maximum": LATEST},
            ],
            "description": "ISO 8601 (UTC unless it has an offset) or Unix seconds.",
        }
    ),
]

User = Annotated[str, Field(min_length=1, max_length=limits.MAX_USER_LENGTH)]
Item = Annotated[str, Field(min_length=1, max_length=limits.MAX_ITEM_LENGTH)]
Tag = Annotated[str, Field(max_length=limits.MAX_TAG_LENGTH)]
Title = Annotated[str, Field(max_length=limits.MAX_TITLE_LENGTH)]
Text = Annotated[str, Field(max_length=limits.MAX_TEXT_LENGTH)]
Share = Annotated[float, Field(ge=0, le=1)]
Tags = Annotated[list[Tag], Field(max_length=limits.MAX_TAGS_PER_POST, fail_fast=True)]
TagFilter = Annotated[list[Tag], Field(max_length=limits.MAX_FILTER_ENTRIES, fail_fast=True)]
ItemFilter = Annotated[list[Item], Field(max_length=limits.MAX_FILTER_ENTRIES, fail_fast=True)]

UserInPath = Annotated[
    User,
    Path(description="Any text, percent-encoded once, `/` included.", openapi_examples={"demo": {"value": "user-001"}}),
]
ItemInQuery = Annotated[Item, Query(description="The item's id, often a URL.", examples=[EXAMPLE_ITEM])]
IdInPath = Annotated[int, Path(ge=0, lt=2**31, examples=[1])]
