"""A request, with its key and its site's context, and a body that cannot exceed its route's limit."""

import asyncio
import gc
import time
from collections.abc import AsyncGenerator
from typing import Any

from pydantic_core import from_json
from starlette.exceptions import HTTPException
from starlette.requests import Request

from tagwise import limits
from tagwise.api.context import Context
from tagwise.api.process import Process
from tagwise.api.throttle import BYTES_A_TOKEN
from tagwise.records import Key
from tagwise.services.serving.replica import Replica

_LARGE_BYTES = 2**18


class Call(Request):
    """An endpoint takes one by declaring `call: Call`. The gateway sets the attributes."""

    process: Process
    max_body: int
    context: Context
    key: Key
    """Neither this nor `context` is set on a public route."""
    _body_tokens = 0

    @property
    def replica(self) -> Replica:
        return self.context.replica

    def viewer(self, user: str | None) -> str | None:
        """Whose private posts may count: the user asked for, by default the one that the key is bound to."""
        bound = self.key.user
        if bound is not None and user not in (None, bound):
            raise HTTPException(403, "This key is bound to another user.")
        return bound if user is None else user

    def charge(self, tokens: int) -> None:
        """Count a bound key's request as this many more."""
        if tokens > 0 and (user := self.key.user) is not None:
            self.context.throttle.charge(user, time.monotonic(), tokens)

    def check_size(self, size: int) -> None:
        """Refuse a body past the limit, and charge for it as soon as its size is known."""
        if size > self.max_body:
            raise HTTPException(413, f"The body is larger than this route's limit of {self.max_body:,} bytes.")
        if (tokens := size // BYTES_A_TOKEN) > self._body_tokens and hasattr(self, "key"):
            self.charge(tokens - self._body_tokens)
            self._body_tokens = tokens

    async def stream(self) -> AsyncGenerator[bytes, None]:
        size = 0
        async for chunk in super().stream():
            size += len(chunk)
            self.check_size(size)
            yield chunk

    async def json(self) -> Any:
        """The parser refuses deep nesting, NaN and lone surrogates. An empty body is an empty object."""
        body = await self.body()
        if len(body) <= _LARGE_BYTES:
            return _parsed(body)
        # Each value becomes an object many times the size of its text. Counting punctuation bounds their number.
        if sum(map(body.count, b",[{")) > limits.MAX_JSON_VALUES:
            raise HTTPException(413, f"The body holds more than {limits.MAX_JSON_VALUES:,} values.")
        await asyncio.sleep(0)
        # Collections in mid-parse make it up to twenty times slower, and every other request waits for it.
        gc.disable()
        try:
            return _parsed(body)
        finally:
            gc.enable()
            await asyncio.sleep(0)


def _parsed(body: bytes) -> Any:
    try:
        return from_json(body or b"{}", allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise HTTPException(400, f"The body is not valid JSON: {error}.") from None
