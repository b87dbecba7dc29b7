"""The history of models, and going back in it."""

from pydantic import ConfigDict, Field

from tagwise import replies
from tagwise.api import rendering
from tagwise.api.call import Call
from tagwise.api.fields import Body
from tagwise.api.routing import Router, needs
from tagwise.services import models

router = Router("Training")


class Rollback(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"to": 11}]})

    to: int | None = Field(default=None, ge=0, lt=2**31, description="A model's id. The previous model by default.")


@router.get("/admin/models")
@needs("admin")
async def list_models(call: Call) -> replies.Models:
    """List the models, the newest first."""
    return {"models": [rendering.model(model) for model in await call.replica.read(models.list_models)]}


@router.post("/admin/models/rollback")
@needs("admin", errors=(404, 409))
async def roll_back(call: Call, body: Rollback | None = None) -> replies.Model:
    """Serve an earlier model. Only learned values change: no post comes back or goes away."""
    model = await call.replica.write(models.roll_back, body.to if body else None)
    await call.replica.settle()
    return rendering.model(model)
