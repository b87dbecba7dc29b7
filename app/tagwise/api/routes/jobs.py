"""Work that runs outside the serving process."""

from typing import Annotated

from fastapi import Query

from tagwise import limits, replies
from tagwise.api import rendering
from tagwise.api.call import Call
from tagwise.api.fields import IdInPath
from tagwise.api.routing import Router, needs
from tagwise.services.jobs import queueing

router = Router("Training")


@router.post("/admin/retrain", status_code=202)
@needs("admin")
async def retrain(call: Call) -> replies.Job:
    """Queue a training job, or return the one that is queued already. Its model is taken up without a restart."""
    return rendering.job(await call.replica.write(queueing.request_training))


@router.get("/admin/jobs")
@needs("admin")
async def list_jobs(call: Call, limit: Annotated[int, Query(ge=1, le=limits.MAX_PAGE)] = 50) -> replies.Jobs:
    """List training and import jobs, the newest first."""
    return {"jobs": [rendering.job(job) for job in await call.replica.read(queueing.list_jobs, limit)]}


@router.get("/admin/jobs/{id}")
@needs("admin")
async def get_job(call: Call, id: IdInPath) -> replies.Job:
    """Read a job's state, stage, progress, and its result or error."""
    job = await call.replica.read(queueing.get_job, id)
    if job.state == "succeeded":
        # Whoever reads that a job succeeded expects its work in the next answer.
        await call.replica.catch_up()
        await call.replica.settle()
    return rendering.job(job)
