"""Who may call what."""

import math
import time

from starlette.exceptions import HTTPException

from tagwise.api.call import Call
from tagwise.api.routing import GuardedRoute
from tagwise.records import check_user


def admit(call: Call, route: GuardedRoute, authorization: bytes) -> None:
    """Set `call.key`, or refuse. Nothing of the body has been read yet."""
    rule = route.rule
    if rule.scope == "public":
        return
    user: str | None
    if rule.credentials:
        user, secret = rule.credentials(call)
    else:
        user, secret = call.scope["path_params"].get("user"), _bearer(authorization)
    key = call.context.replica.authenticate(secret)
    if key is None:
        raise unauthorized("The key is unknown, revoked or expired.")
    call.key = key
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


def unauthorized(detail: str) -> HTTPException:
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def _bearer(authorization: bytes) -> str:
    scheme, _, secret = authorization.partition(b" ")
    if scheme.lower() != b"bearer":
        raise unauthorized("Send a key in the header 'Authorization: Bearer KEY'.")
    return secret.strip().decode(errors="replace")
