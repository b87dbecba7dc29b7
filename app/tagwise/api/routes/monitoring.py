"""Health, status and metrics."""

import asyncio
from importlib.metadata import version
from typing import cast

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.responses import PlainTextResponse, Response

from tagwise import replies
from tagwise.api import rendering
from tagwise.api.call import Call
from tagwise.api.routing import Router, needs
from tagwise.errors import Unavailable
from tagwise.services.jobs import queueing

router = Router("Monitoring")

_VERSION = version("tagwise")


@router.get("/health/live")
@needs("public")
async def check_live() -> replies.Health:
    """Succeeds while the process runs, whatever the state of the database."""
    return {"status": "live"}


@router.get("/health/ready")
@needs("public", errors=(503,))
async def check_ready(call: Call) -> replies.Readiness:
    """Succeeds while this process gives answers, which it does for 30 seconds without its database."""
    if not call.process.ready:
        raise Unavailable("This process has been without its database for too long to give answers.")
    return {"status": "ready", "writable": call.process.host.up}


@router.get("/admin/status")
@needs("admin")
async def get_status(call: Call) -> replies.Status:
    """The size of the data, the model being served, and how many users each granularity has."""
    replica = call.replica
    return {
        "version": _VERSION,
        "site": replica.db.site,
        "data": cast(replies.Sizes, replica.sizes()),
        "model": rendering.model(replica.model) if replica.model else None,
        "encoder": replica.meaning.status(),
        "users_by_granularity": replica.engine.users_by_granularity(),
        "writable": replica.writable,
        "lag_seconds": replica.lag,
    }


@router.get("/metrics", response_class=PlainTextResponse)
@needs("read")
async def get_metrics(call: Call) -> Response:
    """The Prometheus metrics of the key's site, added up over this server's processes."""
    try:
        job_counts = await call.replica.read(queueing.count_jobs)
    except Unavailable:
        # The other metrics matter most during an outage.
        job_counts = None
    text = await asyncio.to_thread(call.context.metrics.render, call.replica.model, job_counts)
    return Response(text, media_type=CONTENT_TYPE_LATEST)
