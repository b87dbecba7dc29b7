"""Creating, listing and deleting sites, which only the default site's admin may do."""

import asyncio
from typing import Annotated

from fastapi import Path
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import ConfigDict, Field
from starlette.responses import PlainTextResponse, Response

from tagwise import replies
from tagwise.api import metrics, rendering
from tagwise.api.call import Call
from tagwise.api.fields import Body
from tagwise.api.routing import Router, needs
from tagwise.services import sites
from tagwise.sites import DEFAULT_SITE, SITE_NAME, Site

router = Router("Sites")

SiteName = Annotated[str, Field(pattern=f"^{SITE_NAME}$")]


class SiteBody(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"site": "acme"}]})

    site: SiteName = Field(description="Up to 63 of a-z, 0-9, `.`, `_` and `-`.")


@router.post("/admin/sites", status_code=201)
@needs("admin", default_site=True, errors=(409,))
async def create_site(call: Call, body: SiteBody) -> replies.Site:
    """Create an empty site. `POST /admin/keys` with its name then makes its keys."""
    return _site(call, await call.replica.write(sites.create_site, body.site))


@router.get("/admin/sites")
@needs("admin", default_site=True)
async def list_sites(call: Call) -> replies.Sites:
    """List the sites by name, all but the default one."""
    return {"sites": [_site(call, site) for site in await call.replica.read(sites.list_sites)]}


@router.delete("/admin/sites/{site}", status_code=204)
@needs("admin", default_site=True, errors=(409,))
async def delete_site(call: Call, site: Annotated[SiteName, Path(examples=["acme"])]) -> None:
    """Delete a site with all that it holds. This cannot be undone."""
    await call.replica.write(sites.delete_site, site)
    call.process.contexts.forget(site)


@router.get("/admin/metrics", response_class=PlainTextResponse)
@needs("admin", default_site=True)
async def get_metrics_of_all_sites(call: Call) -> Response:
    """What this server has counted for every site, each under a `site` label."""
    names = {"": DEFAULT_SITE} | {site.store: site.name for site in await call.replica.read(sites.list_sites)}
    text = await asyncio.to_thread(metrics.render_all, list(call.process.contexts.metrics.values()), names)
    return Response(text, media_type=CONTENT_TYPE_LATEST)


def _site(call: Call, site: Site) -> replies.Site:
    awake = call.process.contexts.awake(site.name) is not None
    return {"site": site.name, "created_at": rendering.iso(site.created_at), "awake": awake}
