"""Pinboard's `posts/suggest`, so that its clients and browser extensions can ask Tagwise."""

import base64
import re
import time
from typing import Annotated, Any, Literal
from xml.etree import ElementTree

import numpy as np
from fastapi import Query
from starlette.exceptions import HTTPException
from starlette.responses import Response

from tagwise.api.call import Call
from tagwise.api.fields import EXAMPLE_ITEM, Item
from tagwise.api.rendering import as_json
from tagwise.api.routes.predictions import suggest
from tagwise.api.routing import Router, needs
from tagwise.core.library.library import Library
from tagwise.core.library.tally import unpacked
from tagwise.core.numeric.selection import best_by_code
from tagwise.core.tags.queries import TagQuery
from tagwise.records import is_dotted

router = Router("Tag suggestions")

_MOST_TAGS = 10
# Pinboard's tags hold no commas, and XML has no way to write control characters.
_UNWRITABLE = re.compile("[,\x00-\x08\x0e-\x1b\ufffe\uffff]")
_TAGS = {"type": "array", "items": {"type": "string"}}
_CONTENT: dict[str, Any] = {
    "text/xml": {
        "schema": {"type": "string"},
        "example": "<suggested><popular>python</popular><recommended>fastapi</recommended></suggested>",
    },
    "application/json": {
        "schema": {"type": "array", "items": {"type": "object", "additionalProperties": _TAGS}},
        "example": [{"popular": ["python"]}, {"recommended": ["fastapi"]}],
    },
}


def _credentials(call: Call) -> tuple[str, str]:
    """`USER:KEY`, as `auth_token` or by HTTP Basic. A user's id may hold colons, so the last one divides."""
    token = call.query_params.get("auth_token", "")
    scheme, _, encoded = call.headers.get("authorization", "").partition(" ")
    if not token and scheme.lower() == "basic":
        try:
            token = base64.b64decode(encoded).decode()
        except ValueError:
            token = ""
    user, colon, secret = token.rpartition(":")
    if not colon:
        raise HTTPException(401, "Send auth_token=USER:KEY.", {"WWW-Authenticate": 'Basic realm="Tagwise"'})
    return user, secret


@router.get("/v1/posts/suggest", response_class=Response, responses={200: {"content": _CONTENT}})
@needs("read", bound_keys=True, credentials=_credentials)
async def pinboard_suggest(
    call: Call, url: Annotated[Item, Query(examples=[EXAMPLE_ITEM])], format: Literal["xml", "json"] = "xml"
) -> Response:
    """`popular` are the commonest public tags on the URL. `recommended` are the best of the user's own tags."""
    user, _ = _credentials(call)
    answer = await suggest(call, TagQuery(user, time.time(), url, n=_MOST_TAGS, own_only=True, spaces=False))
    # To a Pinboard client a dotted tag is somebody's private one, so only the user's own are offered.
    popular = _popular(call.replica.engine.library, user, url)
    groups = {
        "popular": _writable([tag for tag in popular if not is_dotted(tag)]),
        "recommended": _writable([suggestion["tag"] for suggestion in answer["tags"]]),
    }
    response = as_json([{name: tags} for name, tags in groups.items()]) if format == "json" else _as_xml(groups)
    # The key is in the address, so a shared cache cannot tell that the answer is private.
    response.headers["Cache-Control"] = "no-store"
    return response


def _popular(library: Library, user: str, url: str) -> list[str]:
    item = library.items.find(url)
    if item < 0:
        return []
    tags, counts = unpacked(library.item_tags[item])
    merits = np.where(library.vocabulary.visible[tags], counts, -1).astype(np.float32)
    commonest = tags[best_by_code(merits, tags, library.lexicon.tags.codes, _MOST_TAGS)]
    return library.vocabulary.spell_many(commonest, library.users.find(user))


def _writable(tags: list[str]) -> list[str]:
    """Pinboard separates tags by white space."""
    return list(dict.fromkeys("-".join(tag.split()) for tag in tags if tag and not _UNWRITABLE.search(tag)))


def _as_xml(groups: dict[str, list[str]]) -> Response:
    root = ElementTree.Element("suggested")
    for name, tags in groups.items():
        for tag in tags:
            ElementTree.SubElement(root, name).text = tag
    return Response(ElementTree.tostring(root, "UTF-8", xml_declaration=True), media_type="text/xml")
