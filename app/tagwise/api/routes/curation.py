"""A site's own vocabulary."""

from pydantic import ConfigDict, Field

from tagwise import limits, replies
from tagwise.api.call import Call
from tagwise.api.fields import Body, Tag
from tagwise.api.routing import Router, needs
from tagwise.services import vocabulary

router = Router("Tags")


class OfficialTagBody(Body):
    tag: Tag
    description: str | None = Field(
        default=None, max_length=limits.MAX_DESCRIPTION_LENGTH, description="What the tag is for, in plain words."
    )


class VocabularyBody(Body):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"tags": [{"tag": "gdpr", "description": "European privacy law"}], "blocked": ["misc"]}]
        }
    )

    tags: list[OfficialTagBody] = Field(default=[], max_length=limits.MAX_VOCABULARY, fail_fast=True)
    closed: bool = Field(default=False, description="Offer and show no tags but these.")
    blocked: list[Tag] = Field(
        default=[], max_length=limits.MAX_VOCABULARY, fail_fast=True, description="Never offer or show these."
    )


@router.put("/admin/vocabulary")
@needs("admin", max_body=limits.MAX_BATCH_BYTES)
async def put_vocabulary(call: Call, body: VocabularyBody) -> replies.Vocabulary:
    """Replace the site's official and blocked tags. Official ones are suggested before anyone has used them."""
    tags = [(entry.tag, entry.description) for entry in body.tags]
    return await call.replica.write(vocabulary.put_vocabulary, tags, body.closed, body.blocked)


@router.get("/admin/vocabulary")
@needs("admin")
async def get_vocabulary(call: Call) -> replies.Vocabulary:
    """Read the site's official and blocked tags."""
    return await call.replica.read(vocabulary.get_vocabulary)
