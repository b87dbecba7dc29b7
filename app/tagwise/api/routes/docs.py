"""The OpenAPI document and its interactive page, which loads nothing from elsewhere."""

import asyncio
from functools import cache
from importlib.resources import files
from typing import Literal

import orjson
from fastapi import FastAPI
from fastapi.openapi.docs import get_swagger_ui_html
from starlette.responses import FileResponse, Response

from tagwise.api.call import Call
from tagwise.api.openapi import describe
from tagwise.api.routing import Router, needs

router = Router("Documentation")


@cache
def _document(app: FastAPI) -> bytes:
    return orjson.dumps(describe(app.state.routes))


@router.get("/openapi.json", include_in_schema=False)
@needs("public")
async def get_openapi(call: Call) -> Response:
    return Response(await asyncio.to_thread(_document, call.app), media_type="application/json")


@router.get("/docs", include_in_schema=False)
@needs("public")
async def get_docs() -> Response:
    # Relative addresses keep working behind a proxy that adds a prefix.
    return get_swagger_ui_html(
        title="Tagwise API",
        openapi_url="openapi.json",
        swagger_js_url="docs/swagger-ui-bundle.js",
        swagger_css_url="docs/swagger-ui.css",
        swagger_favicon_url="docs/favicon.png",
        swagger_ui_parameters={"validatorUrl": None},
    )


@router.get("/docs/{name}", include_in_schema=False)
@needs("public")
async def get_docs_asset(name: Literal["swagger-ui-bundle.js", "swagger-ui.css", "favicon.png"]) -> Response:
    return FileResponse(str(files("fastapi_offline") / "static" / name))
