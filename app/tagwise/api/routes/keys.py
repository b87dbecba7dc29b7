"""Creating, listing and revoking keys."""

import time

from pydantic import ConfigDict, Field

from tagwise import limits, replies
from tagwise.api import rendering
from tagwise.api.call import Call
from tagwise.api.fields import Body, IdInPath, Moment, User
from tagwise.api.routing import Router, needs
from tagwise.errors import Invalid
from tagwise.records import Scope
from tagwise.services import keys

router = Router("Keys")

_CENTURY = 100 * 365 * 86_400


class KeyBody(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"scope": "read", "user": "user-001", "expires_in": 3600}]}
    )

    scope: Scope = Field(description="`write` includes `read`, and `admin` includes both.")
    user: User | None = Field(default=None, description="Bind the key to this user. An admin key cannot be bound.")
    expires_at: Moment | None = None
    expires_in: float | None = Field(
        default=None, gt=0, le=_CENTURY, description="Seconds from now, in place of `expires_at`."
    )
    label: str | None = Field(
        default=None, max_length=limits.MAX_LABEL_LENGTH, description="A note on what the key is for."
    )

    def expiry(self) -> float | None:
        if self.expires_in is None:
            return self.expires_at
        if self.expires_at is not None:
            raise Invalid("cannot be given together with expires_at", "expires_in")
        return time.time() + self.expires_in


@router.get("/key")
@needs("read", bound_keys=True)
async def get_own_key(call: Call) -> replies.OwnKey:
    """Describe the key that this request was sent with."""
    return rendering.own_key(call.key)


@router.post("/admin/keys", status_code=201)
@needs("admin")
async def create_key(call: Call, body: KeyBody) -> replies.NewKey:
    """Create a key. Its secret is in this reply and nowhere else."""
    key, secret = await call.replica.write(
        keys.create_key, body.scope, user=body.user, expires_at=body.expiry(), label=body.label
    )
    return {**rendering.key(key), "key": secret}


@router.get("/admin/keys")
@needs("admin")
async def list_keys(call: Call) -> replies.Keys:
    """List the stored keys, without their secrets."""
    return {"keys": [rendering.key(key) for key in await call.replica.read(keys.list_keys)]}


@router.delete("/admin/keys/{id}", status_code=204)
@needs("admin")
async def revoke_key(call: Call, id: IdInPath) -> None:
    """Revoke a key: at once in this process, and within a second in every other."""
    await call.replica.write(keys.revoke_key, id)
