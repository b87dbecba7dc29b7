"""How a server writes posts: small changes that wait are committed together, and large ones go a step at a time."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

from tagwise.errors import Unavailable
from tagwise.services.serving.background import full_collections_put_off
from tagwise.services.writing import checking, planning
from tagwise.services.writing.checking import TRANSACTION_WEIGHT, Change
from tagwise.services.writing.planning import Outcome
from tagwise.services.writing.steps import Steps
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing

CALM = 8
"""With more changes in flight than this, none waits for its vectors, which then come as fast as they can be made."""
_VECTOR_SECONDS = 1.0
"""The longest that a single change waits for its vectors, which may be queued behind a large write's."""

_Result = TypeVar("_Result")
Writer = Callable[[Callable[[Database], Any]], Awaitable[Any]]
"""Calls a function in a thread, and returns once what it wrote shows in this process's answers."""


class _Waiting(NamedTuple):
    user: str
    change: Change
    weight: int
    reply: asyncio.Future[Outcome]


class Committer:
    """It keeps no thread or timer. A change that finds nothing in flight is committed at once."""

    def __init__(self, write: Writer, encoded: Callable[..., Awaitable[None]], default_private: bool) -> None:
        """`encoded` returns once the texts that have been written have their vectors."""
        self._write, self._encoded, self._default_private = write, encoded, default_private
        self._in_flight = 0
        self._waiting: deque[_Waiting] = deque()
        self._draining: asyncio.Task[None] | None = None

    async def commit(self, user: str, change: Change) -> Outcome:
        """Return once the change is committed, and shows in this process's answers."""
        change = checking.cleaned(user, change)
        reply: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(user, change, checking.weight(change), reply))
        self._draining = self._draining or asyncio.create_task(self._drain())
        calm, self._in_flight = self._in_flight < CALM, self._in_flight + 1
        try:
            outcome = await reply
            if calm and self._in_flight <= CALM:
                await self._encoded(_VECTOR_SECONDS)
            return outcome
        finally:
            self._in_flight -= 1

    async def run(self, steps: Steps[_Result]) -> _Result:
        """Each step is taken up before the next begins, so that others' writes never queue behind more than one."""
        result: _Result | None = None
        with full_collections_put_off():
            while result is None:
                result = await self._write(lambda _: next(steps))
        await self._encoded()
        return result

    async def _drain(self) -> None:
        try:
            while self._waiting:
                group = [self._waiting.popleft()]
                room = TRANSACTION_WEIGHT - group[0].weight
                while self._waiting and (room := room - self._waiting[0].weight) >= 0:
                    group.append(self._waiting.popleft())
                await self._settle(group)
        finally:
            self._draining = None

    async def _settle(self, group: list[_Waiting]) -> None:
        results: list[Outcome | Exception]
        try:
            results = await self._write(lambda db: self._commit(db, group))
        except Exception as error:
            results = [error] * len(group)
        for waiting, result in zip(group, results, strict=True):
            if waiting.reply.cancelled():
                continue
            if isinstance(result, Exception):
                waiting.reply.set_exception(result)
            else:
                waiting.reply.set_result(result)

    def _commit(self, db: Database, group: list[_Waiting]) -> list[Outcome | Exception]:
        try:
            with writing(db) as write:
                _, outcomes = planning.commit(write, [(w.user, w.change) for w in group], self._default_private)
        except Unavailable:
            raise
        except Exception as error:
            # Nothing was committed. Alone, only the change at fault fails again.
            return [error] if len(group) == 1 else [self._commit(db, [waiting])[0] for waiting in group]
        return list(outcomes)
