"""The OpenAPI document: FastAPI's, completed with each route's keys and errors from its rule."""

import json
from collections.abc import Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter

from tagwise.api.problems import MEDIA_TYPE
from tagwise.api.routing import GuardedRoute
from tagwise.replies import Problem

_SCHEMAS = "#/components/schemas/"
_DESCRIPTION = (
    "Tag suggestions and item recommendations. Send a key as `Authorization: Bearer KEY`. "
    "Errors are RFC 9457 problem details. Times are ISO 8601 or Unix seconds on the way in, "
    "and ISO 8601 UTC on the way out."
)
_SECURITY_SCHEMES = {
    "key": {"type": "http", "scheme": "bearer", "description": "A key of scope read, write or admin."},
    "pinboardToken": {"type": "apiKey", "in": "query", "name": "auth_token", "description": "`USER:KEY`"},
    "pinboardBasic": {"type": "http", "scheme": "basic", "description": "The user, with a key as the password."},
}
_ERRORS = {
    400: "The body is not valid JSON, or is nested too deeply. In plain text: the address is too long to parse.",
    401: "The key is missing, unknown, revoked or expired.",
    403: "The key's scope is too narrow, or the key is bound to another user or belongs to another site.",
    404: "The thing named does not exist.",
    409: "What is stored does not allow this.",
    413: "The body is larger than the route's limit.",
    421: "This server serves a share of the sites, and the key's is not among them.",
    422: "A field is missing, unknown, malformed or past its limit. `errors` names it.",
    429: "A user-bound key sent too many requests. `Retry-After` gives the seconds to wait.",
    500: "A fault in the server. Its log has the cause, under the request id.",
    503: "The database cannot be reached, is busy or is full. Try again.",
}


def example_answer(example: object) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route whose answer comes from the core, whose types carry no examples."""
    return {200: {"content": {"application/json": {"example": example}}}}


def describe(routes: Sequence[GuardedRoute]) -> dict[str, Any]:
    document = get_openapi(title="Tagwise", version=version("tagwise"), description=_DESCRIPTION, routes=routes)
    components = document["components"]
    problem = TypeAdapter(Problem).json_schema(ref_template=_SCHEMAS + "{model}")
    components["schemas"] |= problem.pop("$defs") | {"Problem": problem}
    for unused in "HTTPValidationError", "ValidationError":
        components["schemas"].pop(unused, None)
    for schema in components["schemas"].values():
        for field in schema.get("properties", {}).values():
            _describe_default(field)
    components["securitySchemes"] = _SECURITY_SCHEMES
    components["responses"] = {f"Error{status}": _error(status) for status in _ERRORS}
    for route in routes:
        for method in (route.methods or ()) if route.include_in_schema else ():
            _complete(document["paths"][route.path_format][method.lower()], route)
    return document


def _describe_default(field: dict[str, Any]) -> None:
    """Generators of TypeScript take a field with a `default` for one that is always there, and so demand it."""
    if (default := field.pop("default", None)) is not None:
        field["description"] = f"{field.get('description', '')} Default: `{json.dumps(default)}`.".strip()


def _complete(operation: dict[str, Any], route: GuardedRoute) -> None:
    rule = route.rule
    statuses = {500, *rule.errors}
    operation["security"] = []
    operation["x-scope"] = rule.scope
    if rule.scope != "public":
        statuses |= {400, 401, 403, 421, 422, 503}
        schemes = ["pinboardToken", "pinboardBasic"] if rule.credentials else ["key"]
        operation["security"] = [{scheme: []} for scheme in schemes]
        needed = f"Needs a key of scope **{rule.scope}**{'' if route.takes_bound_keys else ', bound to no user'}."
        needed += " It must be the default site's." if rule.default_site else ""
        operation["description"] = f"{operation.get('description', '')}\n\n{needed}".strip()
    if route.takes_bound_keys:
        statuses.add(429)
    if "requestBody" in operation:
        statuses.add(413)
    if route.param_convertors:
        # An empty id leaves an address that no route has.
        statuses.add(404)
    for media_type, content in route.responses.get(200, {}).get("content", {}).items():
        # FastAPI drops the nulls from an example.
        operation["responses"]["200"]["content"][media_type] |= content
    responses = operation["responses"] | {str(s): {"$ref": f"#/components/responses/Error{s}"} for s in statuses}
    operation["responses"] = dict(sorted(responses.items()))


def _error(status: int) -> dict[str, Any]:
    title, detail = HTTPStatus(status).phrase, _ERRORS[status]
    example = {"type": "about:blank", "title": title, "status": status, "detail": detail, "request_id": "5f0c2a9e-1b"}
    content: dict[str, Any] = {MEDIA_TYPE: {"schema": {"$ref": _SCHEMAS + "Problem"}, "example": example}}
    if status == 400:
        # The HTTP parser refuses such a request before the application sees it.
        content["text/plain"] = {"schema": {"type": "string"}}
    return {"description": detail, "content": content}
