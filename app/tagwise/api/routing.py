"""Routes, and the rule that each must declare.

    router = Router("Posts")

    @router.get("/users/{user}/posts")
    @needs("read")
    async def list_posts(call: Call, user: UserInPath) -> replies.PostPage: ...

A route without `needs` fails on import. The function's name is its operation id.
"""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin

from fastapi import APIRouter
from fastapi.dependencies.utils import get_flat_params
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response

from tagwise import limits
from tagwise.api.call import Call
from tagwise.api.problems import as_request_error, problem_for
from tagwise.errors import Invalid
from tagwise.records import Scope

CALL = "tagwise.call"
Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class needs:
    """A route's rule, written as a decorator below the router's."""

    scope: Scope | Literal["public"]
    bound_keys: bool = False
    """A bound key passes where the path names its own `{user}`, and elsewhere only if this is set.

    Such a route must hand any user that the request names to `Call.viewer`.
    """
    default_site: bool = False
    """Only the default site's keys pass."""
    max_body: int = limits.MAX_BODY_BYTES
    errors: tuple[int, ...] = ()
    """Statuses to document besides those of every guarded route."""
    direct: type[BaseModel] | None = None
    """Skip FastAPI, which then only documents the route: call `endpoint(call, user, model)` for a `Response`.

    Over HTTP this gives 15% more predictions and 35% more recommendations a second (`python -m benchmarks.dispatch`).
    """
    credentials: Callable[[Call], tuple[str, str]] | None = None
    """Finds the user and the key, for a foreign protocol that has no bearer header."""

    def __call__(self, endpoint: Endpoint) -> Endpoint:
        endpoint.__dict__["rule"] = self
        return endpoint


def _takes_list(annotation: Any) -> bool:
    return get_origin(annotation) is list or any(map(_takes_list, get_args(annotation)))


class GuardedRoute(APIRoute):
    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        if not isinstance(rule := getattr(endpoint, "rule", None), needs):
            raise TypeError(f"{path} must declare who may call it with @needs(...)")
        self.rule = rule
        super().__init__(path, endpoint, **options)
        query = [field for field in get_flat_params(self.dependant) if field.name not in self.param_convertors]
        self._is_list = {field.alias: _takes_list(field.field_info.annotation) for field in query}
        self.takes_bound_keys = rule.scope != "admin" and (rule.bound_keys or "user" in self.param_convertors)

    def read_query(self, call: Call) -> dict[str, str | list[str]]:
        """An unknown parameter is refused: ignoring `dryrun=true` would delete posts."""
        if not call.scope["query_string"]:
            return {}
        query = call.query_params
        for name in query:
            if name not in self._is_list:
                raise Invalid("Unknown query parameter", name[:100])
        return {name: query.getlist(name) if self._is_list[name] else query[name] for name in query}

    async def answer_directly(self, call: Call, model: type[BaseModel]) -> Response:
        data = self.read_query(call)
        if self.body_field:
            data = await call.json()
        try:
            request = model.model_validate(data)
        except ValidationError as error:
            raise as_request_error(error, "body" if self.body_field else "query") from None
        # Requests that came together are all read, then all answered, then all sent. Each stage finds the processor's
        # caches warm, which gives 7 to 15% more predictions and 5% more lists on eight connections.
        await asyncio.sleep(0)
        response: Response = await self.endpoint(call, call.scope["path_params"]["user"], request)
        await asyncio.sleep(0)
        return response

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            # Only the gateway leaves a call, and only for the route whose rule it applied.
            call, route, parameters = request.scope[CALL]
            if route is not self:
                raise RuntimeError(f"the rule of {route.path} was applied to {self.path}")
            call.scope = request.scope
            call.scope["path_params"] = parameters
            if self.body_field:
                # `curl -d` calls its JSON a form. Keys are never cookies, so being lenient invites no forged request.
                MutableHeaders(scope=call.scope)["content-type"] = "application/json"
            try:
                if self.rule.scope != "public" and not self.rule.credentials:
                    self.read_query(call)
                return await handler(call)
            except Exception as error:
                return problem_for(error)

        return handle


class Router(APIRouter):
    def __init__(self, tag: str) -> None:
        super().__init__(
            tags=[tag],
            route_class=GuardedRoute,
            generate_unique_id_function=lambda route: route.name,
        )
