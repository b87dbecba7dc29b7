"""The application. To add routes, write a module in `routes` with a `router`, and list it here."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from tagwise.api.gateway import Gateway
from tagwise.api.process import Process, open_process
from tagwise.api.routing import GuardedRoute
from tagwise.settings import Settings, load_settings

# Routes are tried in this order, so the busiest come first.
ROUTERS = [
    "predictions",
    "recommendations",
    "similar",
    "posts",
    "library",
    "catalogue",
    "dismissals",
    "views",
    "vocabulary",
    "users",
    "merges",
    "curation",
    "keys",
    "sites",
    "connectors",
    "jobs",
    "imports",
    "models",
    "monitoring",
    "pinboard",
    "docs",
    "console",
]


def all_routes() -> list[GuardedRoute]:
    routes = [route for name in ROUTERS for route in import_module(f"tagwise.api.routes.{name}").router.routes]
    for route in routes:
        if not isinstance(route, GuardedRoute):
            raise TypeError(f"{route} must be declared on a tagwise.api.routing.Router, with @needs(...)")
    return routes


def create_app(settings: Settings | None = None) -> ASGIApp:
    settings = settings or load_settings()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Process]]:
        async with open_process(settings) as process:
            yield {"process": process}

    routes = all_routes()
    api = FastAPI(routes=[*routes], lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    api.state.routes = routes
    gateway = Gateway(api, routes)
    if not settings.cors_origins:
        return gateway
    return CORSMiddleware(
        gateway,
        allow_origins=[origin.strip() for origin in settings.cors_origins.split(",")],
        allow_methods=["GET", "POST", "PUT", "DELETE"],
        allow_headers=["Authorization", "Content-Type", "X-Request-ID"],
        expose_headers=["Retry-After", "X-Request-ID"],
        max_age=7200,
    )
