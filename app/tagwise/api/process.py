"""What one serving process holds from start-up to shutdown, for all its sites."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from tagwise.api.contexts import Contexts
from tagwise.api.logs import AccessLog
from tagwise.services.meaning.finding import search_for
from tagwise.services.memory import release_memory
from tagwise.services.opening import open_installation
from tagwise.services.serving.host import Host
from tagwise.settings import Settings
from tagwise.sites import DEFAULT_SITE, in_share


@dataclass(frozen=True, slots=True)
class Process:
    settings: Settings
    host: Host
    contexts: Contexts
    access_log: AccessLog

    @property
    def ready(self) -> bool:
        if default := self.contexts.awake(DEFAULT_SITE):
            return default.replica.ready
        return time.monotonic() - self.host.answered_at <= self.settings.stale_seconds


@asynccontextmanager
async def open_process(settings: Settings) -> AsyncIterator[Process]:
    async with AsyncExitStack() as stack:
        access_log = AccessLog()
        stack.callback(access_log.flush)
        search_for(settings.encoder)
        db = stack.enter_context(open_installation(settings))
        host = await stack.enter_async_context(Host(db))
        contexts = Contexts(host, settings)
        stack.push_async_callback(contexts.close)
        # A request's matrices are tiny: waking BLAS threads for them takes longer than the products.
        threadpool_limits(1)
        if in_share(DEFAULT_SITE, settings.site):
            await contexts.wake(db)
        # What is loaded by now stays, and a collection that walked it would stall a request.
        release_memory()
        gc.freeze()
        stack.callback(asyncio.create_task(contexts.keep()).cancel)
        yield Process(settings, host, contexts, access_log)
