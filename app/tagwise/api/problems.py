"""Every failure becomes RFC 9457 problem details here."""

import errno
import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

import orjson
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response

from tagwise.api.logs import request_id
from tagwise.errors import Conflict, Invalid, NotFound, Unavailable
from tagwise.replies import FieldError, Problem

MEDIA_TYPE = "application/problem+json"
_MOST_ERRORS = 10
_LONGEST_NAME = 100

logger = logging.getLogger(__name__)


def problem_for(error: Exception) -> Response:
    match error:
        case HTTPException():
            return _problem(error.status_code, error.detail, headers=error.headers)
        case RequestValidationError():
            # FastAPI starts each location with where it looked: the body, the query or the path.
            return _invalid([_field_error(e["loc"][1:], e) for e in error.errors()[:_MOST_ERRORS]])
        case Invalid(field=str(field)):
            return _invalid([{"field": field, "message": error.message}])
        case Invalid():
            return _problem(422, str(error))
        case NotFound():
            return _problem(404, str(error))
        case Conflict():
            return _problem(409, str(error))
        case Unavailable():
            return _problem(503, str(error), headers={"Retry-After": "1"})
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            logger.warning("%s", error)
            return problem_for(Unavailable("The server's disk is full. Try again later."))
        case ClientDisconnect():
            return _problem(400, "The connection closed before the whole body arrived.")
    logger.error("request failed", exc_info=error)
    return _problem(500, "The request failed. The server's log has the cause, under this request id.")


def as_request_error(error: ValidationError, *where: str | int) -> RequestValidationError:
    return RequestValidationError([{**e, "loc": (*where, *e["loc"])} for e in error.errors(include_input=False)])


def _field_error(location: Sequence[str | int], error: Mapping[str, Any]) -> FieldError:
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:_LONGEST_NAME]}" for part in location)
    message = "Unknown field" if error["type"] == "extra_forbidden" else error["msg"]
    return {"field": path.removeprefix(".") or "body", "message": message}


def _invalid(errors: list[FieldError]) -> Response:
    return _problem(422, "; ".join(f"{error['field']}: {error['message']}" for error in errors), errors)


def _problem(
    status: int, detail: str, errors: list[FieldError] | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    problem: Problem = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": detail,
        "request_id": request_id.get() or "",
    }
    if errors:
        problem["errors"] = errors
    return Response(orjson.dumps(problem), status, headers, MEDIA_TYPE)
