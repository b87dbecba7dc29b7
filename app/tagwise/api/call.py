"""A request, with its key and its site's context, and a body that cannot exceed its route's limit."""

from collections.abc import AsyncGenerator
from typing import Any

from pydantic_core import from_json
from starlette.exceptions import HTTPException
from starlette.requests import Request

from tagwise import limits
from tagwise.api.context import Context
from tagwise.api.process import Process
from tagwise.records import Key
from tagwise.services.serving.replica import Replica


class Call(Request):
    """An endpoint takes one by declaring `call: Call`. The gateway sets the attributes."""

    process: Process
    max_body: int
    context: Context
    key: Key
    """Neither this nor `context` is set on a public route."""

    @property
    def replica(self) -> Replica:
        return self.context.replica

    def viewer(self, user: str | None) -> str | None:
        """Whose private posts may count: the user asked for, by default the one that the key is bound to."""
        bound = self.key.user
        if bound is not None and user not in (None, bound):
            raise HTTPException(403, "This key is bound to another user.")
        return bound if user is None else user

    def check_size(self, size: int) -> None:
        if size > self.max_body:
            raise HTTPException(413, f"The body is larger than this route's limit of {self.max_body:,} bytes.")

    async def stream(self) -> AsyncGenerator[bytes, None]:
        size = 0
        async for chunk in super().stream():
            size += len(chunk)
            self.check_size(size)
            yield chunk

    async def json(self) -> Any:
        """The parser refuses deep nesting, NaN and lone surrogates. An empty body is an empty object."""
        body = await self.body()
        # Each value becomes an object many times the size of its text. Counting punctuation bounds their number.
        if len(body) > limits.MAX_JSON_VALUES and sum(map(body.count, b",[{")) > limits.MAX_JSON_VALUES:
            raise HTTPException(413, f"The body holds more than {limits.MAX_JSON_VALUES:,} values.")
        try:
            return from_json(body or b"{}", allow_inf_nan=False, cache_strings="keys")
        except ValueError as error:
            raise HTTPException(400, f"The body is not valid JSON: {error}.") from None
