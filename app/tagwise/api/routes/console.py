"""The console's files. They are public and hold no data: the page calls the API with a key, like any client."""

from importlib.resources import files

from starlette.responses import RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from tagwise.api.call import Call
from tagwise.api.routing import Router, needs

router = Router("Console")

_FILES = StaticFiles(directory=str(files("tagwise") / "console"))
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "font", "connect")),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # The browser then refuses innerHTML and its kin, so no later change can turn a tag into markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # File names carry no version, so a browser must ask before it reuses one.
    "Cache-Control": "no-cache",
}


async def _file(call: Call, name: str) -> Response:
    response = await _FILES.get_response(name, call.scope)
    response.headers.update(_HEADERS)
    if name.startswith("tagwise-input"):
        # Other sites load the tag input as a module, which takes CORS even when their own proxy does the asking.
        response.headers["Access-Control-Allow-Origin"] = "*"
    return response


@router.get("/", include_in_schema=False)
@needs("public")
async def get_root() -> Response:
    return RedirectResponse("console")


@router.get("/console", include_in_schema=False)
@needs("public")
async def get_console(call: Call) -> Response:
    return await _file(call, "index.html")


@router.get("/console/{name:path}", include_in_schema=False)
@needs("public")
async def get_console_file(call: Call, name: str) -> Response:
    if name in ("", "index.html"):
        # The page's addresses are relative, to work behind a proxy that adds a prefix, and start from /console.
        return RedirectResponse("../console")
    return await _file(call, name)
