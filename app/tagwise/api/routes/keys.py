"""Creating, listing and revoking keys."""

import time
from collections.abc import Callable
from functools import partial
from typing import Annotated, TypeVar

from fastapi import Query
from pydantic import ConfigDict, Field
from starlette.exceptions import HTTPException

from tagwise import limits, replies
from tagwise.api import rendering
from tagwise.api.call import Call
from tagwise.api.fields import Body, IdInPath, Moment, User
from tagwise.api.routes.sites import SiteName
from tagwise.api.routing import Router, needs
from tagwise.errors import Invalid
from tagwise.records import Key, Scope
from tagwise.services import keys
from tagwise.sites import DEFAULT_SITE
from tagwise.storage.database import Database

router = Router("Keys")

_CENTURY = 100 * 365 * 86_400
_BROWSER_SECONDS, _LONGEST_BROWSER_SECONDS = 3600, 30 * 86_400
_OTHER_SITE = "For the default site's admin: another site. By default, the site of the key that asks."
_Result = TypeVar("_Result")

SiteInQuery = Annotated[SiteName | None, Query(description=_OTHER_SITE)]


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
    site: SiteName | None = Field(default=None, description=_OTHER_SITE)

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
    return rendering.own_key(call.key, call.replica.db.site)


@router.post("/admin/keys", status_code=201)
@needs("write", errors=(404,))
async def create_key(call: Call, body: KeyBody) -> replies.NewKey:
    """Create a key. Its secret is in this reply and nowhere else.

    A write key can make only browser keys: they are bound to a user, and last an hour by default and 30 days at most.
    """
    site, expiry = _site(call, body.site), body.expiry()
    if not call.key.allows("admin"):
        expiry = _browser_expiry(call.key, body, expiry)
    create = partial(keys.create_key, scope=body.scope, user=body.user, expires_at=expiry, label=body.label)
    key, secret = await _on(call, site, create)
    return {**rendering.key(key, site), "key": secret}


@router.get("/admin/keys")
@needs("admin", errors=(404,))
async def list_keys(call: Call, site: SiteInQuery = None) -> replies.Keys:
    """List the stored keys, without their secrets."""
    site = _site(call, site)
    own = site == call.replica.db.site
    stored = await (call.replica.read(keys.list_keys) if own else _on(call, site, keys.list_keys))
    return {"keys": [rendering.key(key, site) for key in stored]}


@router.delete("/admin/keys/{id}", status_code=204)
@needs("admin", errors=(409,))
async def revoke_key(call: Call, id: IdInPath, site: SiteInQuery = None) -> None:
    """Revoke a key: at once in this process, and within a second in every other. The last admin key stays."""
    site = _site(call, site)
    has_other_admin = site != call.replica.db.site or call.replica.settings.admin_key is not None
    await _on(call, site, partial(keys.revoke_key, id=id, has_other_admin=has_other_admin))


def _site(call: Call, named: str | None) -> str:
    """The refusal is the same whether or not the other site exists."""
    own = call.replica.db.site
    if named not in (None, own) and not (own == DEFAULT_SITE and call.key.allows("admin")):
        raise HTTPException(403, "Only the default site's admin manages another site's keys.")
    return named or own


async def _on(call: Call, site: str, service: Callable[[Database], _Result]) -> _Result:
    if site == call.replica.db.site:
        return await call.replica.write(service)
    return await call.process.contexts.run(site, service)


def _browser_expiry(maker: Key, body: KeyBody, asked: float | None) -> float:
    """Revoking a stolen write key must not leave its thief with keys that last."""
    if body.user is None or body.scope == "admin":
        raise HTTPException(403, "A write key makes only keys that are bound to a user. Others need an admin key.")
    if asked is not None and asked > time.time() + _LONGEST_BROWSER_SECONDS:
        raise HTTPException(403, "A key that a write key makes lasts at most 30 days. Longer ones need an admin key.")
    expiry = time.time() + _BROWSER_SECONDS if asked is None else asked
    return min(expiry, maker.expires_at or expiry)
