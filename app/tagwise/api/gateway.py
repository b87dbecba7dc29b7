"""The one middleware: it finds the route, applies its rule, and counts and logs the request."""

import itertools
import re
import secrets
from collections.abc import Sequence
from time import monotonic, perf_counter
from urllib.parse import unquote

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tagwise.api.access import admit
from tagwise.api.call import Call
from tagwise.api.logs import request_id
from tagwise.api.problems import problem_for
from tagwise.api.routing import CALL, GuardedRoute
from tagwise.errors import Invalid

_PLAIN_ID = re.compile(rb"[\w.:=/+-]{1,128}")


class Gateway:
    """Only the listed routes can be reached, whatever else is added to the application behind."""

    def __init__(self, app: ASGIApp, routes: Sequence[GuardedRoute]) -> None:
        self._app = app
        self._routes: dict[str, list[GuardedRoute]] = {}
        for route in routes:
            for method in route.methods or ():
                self._routes.setdefault(method, []).append(route)
        self._routes["HEAD"] = self._routes.get("GET", [])
        prefix = secrets.token_hex(6).encode()
        self._ids = (b"%s-%x" % (prefix, number) for number in itertools.count(1))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        started = perf_counter()
        headers = dict(scope["headers"])
        id = headers.get(b"x-request-id")
        if id is None or not _PLAIN_ID.fullmatch(id):
            id = next(self._ids)
        request_id.set(id.decode())
        call = Call(scope, receive)
        call.process = scope["state"]["process"]
        method, pattern, status = "other", "unmatched", 0

        async def reply(message: Message) -> None:
            nonlocal status
            if not status:
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", id)]
            await send(message)

        try:
            # The server decodes `%2F` in "path", which would make the user `a/posts` a route of the user `a`.
            scope["path"] = scope["raw_path"].decode("latin-1")
            route, encoded = self._find(scope["method"], scope["path"])
            method, pattern = scope["method"], route.path_format
            scope["path_params"] = parameters = {name: _decoded(name, text) for name, text in encoded.items()}
            await admit(call, route, headers.get(b"authorization", b""))
            call.max_body = route.rule.max_body
            call.check_size(int(headers.get(b"content-length", 0)))
            if route.rule.direct:
                response = await route.answer_directly(call, route.rule.direct)
                await response(scope, receive, reply)
            else:
                scope[CALL] = call, route, parameters
                await self._app(scope, receive, reply)
        except Exception as error:
            if status:
                raise
            await problem_for(error)(scope, receive, reply)
        finally:
            # The call and its scope refer to each other, and a body should not wait for the cycle collector.
            scope.pop(CALL, None)
            _account(call, id.decode(), method, pattern, status, perf_counter() - started)

    def _find(self, method: str, path: str) -> tuple[GuardedRoute, dict[str, str]]:
        for route in self._routes.get(method, ()):
            if match := route.path_regex.match(path):
                return route, match.groupdict()
        allowed = [name for name, routes in self._routes.items() if any(r.path_regex.match(path) for r in routes)]
        if allowed:
            methods = ", ".join(sorted(allowed))
            raise HTTPException(405, f"This address takes {methods}.", {"Allow": methods})
        raise HTTPException(404, "There is no such route. /docs lists them; a '/' within an id is written %2F.")


def _account(call: Call, id: str, method: str, pattern: str, status: int, seconds: float) -> None:
    """A request with no valid key counts for the default site, whose admin runs the server."""
    process, context = call.process, getattr(call, "context", None)
    if context:
        context.requests -= 1
        context.used_at = monotonic()
    (context.metrics if context else process.contexts.metrics[None]).request(method, pattern, status, seconds)
    if process.settings.access_log:
        site, key = (context.replica.db.site, call.key.id) if context else (None, None)
        process.access_log.add(id, method, pattern, status, seconds, site, key)


def _decoded(name: str, text: str) -> str:
    try:
        return unquote(text, errors="strict")
    except UnicodeDecodeError:
        raise Invalid("is not percent-encoded UTF-8", name) from None
