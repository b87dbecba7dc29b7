"""Who may call what."""

import math
import time

from starlette.exceptions import HTTPException

from tagwise.api.call import Call
from tagwise.api.context import Context
from tagwise.api.routing import GuardedRoute
from tagwise.records import check_user
from tagwise.sites import DEFAULT_SITE, in_share, site_of


async def admit(call: Call, route: GuardedRoute, authorization: bytes) -> None:
    """Set `call.context` and `call.key`, or refuse. Nothing of the body has been read yet."""
    rule = route.rule
    if rule.scope == "public":
        return
    user: str | None
    if rule.credentials:
        user, secret = rule.credentials(call)
    else:
        user, secret = call.scope["path_params"].get("user"), _bearer(authorization)
    site = site_of(secret)
    context = call.process.contexts.awake(site) or await _wake(call, site, secret)
    key = None if context is None else context.replica.authenticate(secret)
    if context is None or key is None:
        raise unauthorized("The key is unknown, revoked or expired.")
    call.context, call.key = context, key
    context.requests += 1
    if rule.default_site and site != DEFAULT_SITE:
        raise HTTPException(403, "This route needs a key of the default site.")
    if not key.allows(rule.scope):
        raise HTTPException(403, f"This route needs a key of scope {rule.scope}, and this key's is {key.scope}.")
    if key.user is not None:
        if not route.takes_bound_keys:
            raise HTTPException(403, "This route needs a key that is not bound to a user.")
        call.viewer(user)
        if wait := call.context.throttle.admit(key.user, time.monotonic()):
            raise HTTPException(429, "Too many requests for this user.", {"Retry-After": str(math.ceil(wait))})
    if user is not None:
        check_user(user)


async def _wake(call: Call, site: str, secret: str) -> Context | None:
    if not in_share(site, call.process.settings.site):
        raise HTTPException(421, "This server does not serve the key's site.")
    return await call.process.contexts.wake_for(site, secret)


def unauthorized(detail: str) -> HTTPException:
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def _bearer(authorization: bytes) -> str:
    scheme, _, secret = authorization.partition(b" ")
    if scheme.lower() != b"bearer":
        raise unauthorized("Send a key in the header 'Authorization: Bearer KEY'.")
    return secret.strip().decode(errors="replace")
