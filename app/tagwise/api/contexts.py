"""The sites that a process has in memory. A site wakes at its first request, and sleeps when memory is short."""

import asyncio
import contextvars
import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

import psutil

from tagwise.api.context import Context
from tagwise.api.metrics import Metrics
from tagwise.api.throttle import Throttle
from tagwise.errors import NotFound
from tagwise.services import keys
from tagwise.services.memory import release_memory
from tagwise.services.opening import open_site
from tagwise.services.serving.background import build
from tagwise.services.serving.host import Host
from tagwise.services.serving.link import Link
from tagwise.services.serving.replica import Replica
from tagwise.settings import Settings
from tagwise.sites import DEFAULT_SITE
from tagwise.storage.database import Database

IDLE_SECONDS = 3.0
"""A site that was used more recently than this stays awake, whatever the budget."""
_WAKING_AT_ONCE = 4
_CHECK_SECONDS = 0.5

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


class Contexts:
    def __init__(self, host: Host, settings: Settings) -> None:
        self._host, self._settings = host, settings
        self._awake: dict[str, Context] = {}
        self._waking: dict[str | None, asyncio.Task[Context]] = {}
        self._turn = asyncio.Semaphore(_WAKING_AT_ONCE)
        # All sleeping sites together get one site's share of the threads, so that made-up keys hold up no awake site.
        self._link = Link(host)
        self.metrics: dict[str | None, Metrics] = {None: Metrics(None)}
        """By store. Counts outlast a site's sleep."""

    def awake(self, site: str) -> Context | None:
        context = self._awake.get(site)
        return None if context is None or context.replica.deleted else context

    async def wake_for(self, site: str, secret: str) -> Context | None:
        """Load a site, but only for one of its keys."""
        db = await self._link.call(self._link.readers, partial(self._database_for, site, secret))
        return None if db is None else await self.wake(db)

    async def wake(self, db: Database) -> Context:
        if context := self.awake(db.site):
            return context
        if db.store not in self._waking:
            # Apart from the request that asked first, whose id the site's tasks would else log for ever.
            self._waking[db.store] = asyncio.create_task(self._load(db), context=contextvars.Context())
        return await asyncio.shield(self._waking[db.store])

    async def run(
        self,
        site: str,
        service: Callable[Concatenate[Database, _Arguments], _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Call a service on any site's database, without waking the site."""
        db = await self._link.call(self._link.readers, partial(open_site, self._host.db, self._settings, site))
        result = await self._link.call(self._link.writers, partial(service, db, *args, **kwargs))
        if context := self.awake(site):
            await context.replica.catch_up()
        return result

    def forget(self, site: str) -> None:
        """Stop answering for a site that this process has just deleted, without waiting for the poll."""
        if context := self._awake.get(site):
            context.replica.deleted = True

    async def keep(self) -> None:
        """Let go of deleted sites, and of idle ones while the sites take more memory than their budget."""
        process = psutil.Process()
        without_sites = process.memory_info().rss
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            for context in list(self._awake.values()):
                # A scrape reaches one process, so each publishes its own lag ahead of time.
                context.metrics.lag.set(context.replica.lag)
                if context.replica.deleted:
                    await self._unload(context)
            resident = process.memory_info().rss
            if self._awake.keys() <= {DEFAULT_SITE} and not self._waking:
                without_sites = resident
            elif max(0, resident - without_sites) >= self._settings.sites_memory_mb * 2**20:
                await self._make_room()

    async def close(self) -> None:
        for task in self._waking.values():
            task.cancel()
        await asyncio.gather(*self._waking.values(), return_exceptions=True)
        for context in list(self._awake.values()):
            await self._unload(context)

    def _database_for(self, site: str, secret: str) -> Database | None:
        try:
            db = open_site(self._host.db, self._settings, site)
        except NotFound:
            return None
        return db if keys.is_stored(db, secret) else None

    async def _load(self, db: Database) -> Context:
        try:
            if db.store not in self.metrics:
                self.metrics[db.store] = Metrics(db.store)
            metrics = self.metrics[db.store]
            async with self._turn:
                replica = await Replica(db, self._settings, listener=metrics, host=self._host).__aenter__()
            if deleted := self._awake.get(db.site):
                await self._unload(deleted)
            context = Context(replica.settings, replica, metrics, Throttle(self._settings.rate_limit))
            self._awake[db.site] = context
            return context
        finally:
            del self._waking[db.store]

    async def _make_room(self) -> None:
        """Unload a tenth of the sites at a time, since freed memory shows only after a collection."""
        named = [context for site, context in self._awake.items() if site != DEFAULT_SITE]
        oldest = sorted(filter(_is_idle, named), key=lambda context: context.used_at)[: len(named) // 10 + 1]
        del named
        if oldest:
            while oldest:
                # A request may have come while the one before was being unloaded.
                if _is_idle(oldest[-1]):
                    await self._unload(oldest[-1])
                    _log.info("The site %s has gone to sleep, to free memory.", oldest[-1].replica.db.site)
                oldest.pop()
            await build(release_memory)

    async def _unload(self, context: Context) -> None:
        db = context.replica.db
        if self._awake.get(db.site) is not context:
            return
        del self._awake[db.site]
        context.metrics.asleep()
        if context.replica.deleted:
            self.metrics.pop(db.store, None)
            self._host.untidy.set()
        await context.replica.__aexit__()


def _is_idle(context: Context) -> bool:
    return not context.requests and time.monotonic() - context.used_at > IDLE_SECONDS
