"""What a serving process holds in memory of one site, kept equal to the database.

The library is changed and asked only on the event loop. Threads fetch changes, and build the libraries and models
that are then swapped in between two requests.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Concatenate, ParamSpec, Self, TypeVar

from tagwise.core.engine import Engine
from tagwise.core.library.library import Library
from tagwise.core.model.served import ServedModel
from tagwise.core.tags.queries import TagAnswer, TagQuery
from tagwise.errors import Unavailable
from tagwise.records import Key, ModelInfo
from tagwise.services.loading import load_model, load_snapshot
from tagwise.services.meaning.live import Meaning
from tagwise.services.serving.background import build, in_slices, whenever
from tagwise.services.serving.committing import Committer
from tagwise.services.serving.denying import with_long_denials_read
from tagwise.services.serving.host import Host
from tagwise.services.serving.learned import Learned
from tagwise.services.serving.link import Link
from tagwise.services.serving.mirror import Listener, Mirror
from tagwise.settings import Settings
from tagwise.storage.database import Database
from tagwise.storage.following import read_changes
from tagwise.storage.loading import targets_of

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Replica:
    """An async context manager: entering loads everything and starts to follow.

    Without a `host` to share, it runs one of its own.
    """

    def __init__(
        self,
        db: Database,
        settings: Settings,
        listener: Listener | None = None,
        on_swap: Callable[[], None] | None = None,
        host: Host | None = None,
    ) -> None:
        self.db = db
        # TAGWISE_ADMIN_KEY is the default site's alone.
        self.settings = settings.model_copy(update={"admin_key": None}) if db.store else settings
        self.model: ModelInfo | None = None
        self._listener, self._on_swap = listener, on_swap
        self.deleted = False
        """Whether its site has been deleted."""
        self._host, self._owns_host = host or Host(db), host is None
        self._link = Link(self._host)
        self.meaning = Meaning(db, self._link, settings.encoder, self)
        self.committer = Committer(self._write, self.meaning.written, settings.default_private)
        self._active_model: int | None = None
        self._loaded_model: int | None = None
        self._learned = Learned(ServedModel.none())
        self._current_at = self._fetched_at = 0.0
        self._following, self._building = asyncio.Lock(), asyncio.Lock()
        self._behind, self._outdated = asyncio.Event(), asyncio.Event()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            if self._owns_host:
                await stack.enter_async_context(self._host)
            if self._owns_host or self.db.store is None:
                # A request is waiting for any other site, which takes up a late encoder when it comes.
                await self.meaning.start()
            self._mirror = await self._load_mirror()
            self._engine = Engine(self._mirror.library, ServedModel.none())
            await self.catch_up()
            # Live counts answer while a model that this machine fails to load is tried again, and logged.
            with suppress(Exception):
                await self.settle()
            await self.catch_up()
            self._stack = stack.pop_all()
        self._host.listeners[self.db.store] = self._hear
        duties = whenever(self._behind, self.catch_up), whenever(self._outdated, self.settle), *self.meaning.duties()
        self._tasks = [asyncio.create_task(duty) for duty in duties]
        return self

    async def __aexit__(self, *_: object) -> None:
        del self._host.listeners[self.db.store]
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.meaning.stop()
        await self._stack.aclose()

    @property
    def engine(self) -> Engine:
        if self._mirror.failed:
            raise Unavailable("This server is loading its data again after a fault. Try again shortly.")
        if not self.ready:
            raise Unavailable("This server has lost the database, and may hold what has since been deleted.")
        return self._engine

    @property
    def lag(self) -> float:
        """Seconds since the last moment at which memory is known to have equalled the database."""
        return time.monotonic() - self._current_at

    @property
    def ready(self) -> bool:
        return self.lag <= self.settings.stale_seconds and not self._mirror.failed

    @property
    def writable(self) -> bool:
        return self._link.up

    @property
    def revision(self) -> int:
        return self._mirror.revision

    @property
    def library(self) -> Library:
        return self._mirror.library

    def reload(self) -> None:
        """Have the data loaded again in the background."""
        self._mirror.needs_reload = True
        self._outdated.set()

    async def suggest_tags(self, query: TagQuery) -> TagAnswer:
        """The engine's answer, once the encoder has read any new words."""
        query = await self.meaning.understood(await with_long_denials_read(query, self.library.lexicon))
        return self.engine.suggest_tags(query)

    def sizes(self) -> dict[str, int]:
        return self._mirror.library.sizes()

    def authenticate(self, secret: str) -> Key | None:
        return self._mirror.keyring.find(secret)

    async def read(
        self,
        service: Callable[Concatenate[Database, _Arguments], _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        return await self._link.call(self._link.readers, partial(service, self.db, *args, **kwargs))

    async def write(
        self,
        service: Callable[Concatenate[Database, _Arguments], _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Call a service, and return once what it wrote shows in this process's answers."""
        result = await self._write(lambda db: service(db, *args, **kwargs))
        await self.meaning.written()
        return result

    async def _write(self, service: Callable[[Database], _Result]) -> _Result:
        result = await self._link.call(self._link.writers, partial(service, self.db))
        await self.catch_up()
        return result

    async def settle(self) -> None:
        """Make the reload or model swap that is due, if any. Requests are answered meanwhile."""
        async with self._building:
            if self._mirror.needs_reload:
                await self._reload()
                self._swapped()
            if self._active_model != self._loaded_model:
                self._loaded_model, self.model, model = await build(partial(load_model, self.db))
                self._learned = Learned(model)
                await self._serve_learned()
            if self._engine.model.merged != self.library.merged:
                await self._serve_learned()

    async def _serve_learned(self) -> None:
        model = await self._learned.after_merges(dict(self.library.merged))
        async with self._following:
            self._serve(self._mirror, model)
        self._swapped()

    def _serve(self, mirror: Mirror, model: ServedModel) -> None:
        """The caller holds `_following`, since this may change the library."""
        if not mirror.failed:
            mirror.library.recall_pages(model.pages)
        self._mirror, self._engine = mirror, Engine(mirror.library, model)

    def _hear(self, revision: int | None, asked_at: float) -> None:
        if revision is None:
            self.deleted = True
        elif revision == self.revision and not self._mirror.has_gap:
            self._current_at = max(self._current_at, asked_at)
        else:
            self._behind.set()

    async def catch_up(self) -> None:
        """Take up everything that was committed before this call."""
        called_at = time.monotonic()
        async with self._following:
            # One fetch serves every writer that had committed before it began.
            if self._fetched_at <= called_at:
                await self._follow(self._mirror, self._listener)

    async def _follow(self, mirror: Mirror, listener: Listener | None) -> None:
        """Bring a mirror up to date and serve from it. The caller holds `_following`."""
        fetched_at = time.monotonic()
        self._active_model = await self._advance(mirror, listener)
        if mirror is not self._mirror:
            if mirror.failed:
                raise Unavailable("The data that was loaded again failed to catch up.")
            self._serve(mirror, self._engine.model)
        self._fetched_at = fetched_at
        self.meaning.followed()
        if not mirror.has_gap:
            self._current_at = max(self._current_at, fetched_at)
        merged = self._engine.model.merged != mirror.library.merged
        if mirror.needs_reload or merged or self._active_model != self._loaded_model:
            self._outdated.set()

    async def _advance(self, mirror: Mirror, listener: Listener | None) -> int | None:
        """Apply the changes that a mirror lacks, and return the number of the active model."""
        changes = await self._link.call(
            self._link.followers, partial(read_changes, self.db, mirror.revision, mirror.aliases)
        )
        await in_slices(mirror.apply(changes, listener))
        if changes.retagging and (merged := targets_of(mirror.aliases)) != self._engine.model.merged:
            self._learned.begin(merged)
        await mirror.retag(changes)
        return changes.active_model

    async def _reload(self) -> None:
        """The old mirror goes on following while the new one loads, and then catches up before it takes over."""
        mirror = await self._load_mirror()
        await self._advance(mirror, None)
        async with self._following:
            await self._follow(mirror, None)

    async def _load_mirror(self) -> Mirror:
        mirror = await build(lambda: Mirror(load_snapshot(self.db), self.settings))
        await self.meaning.load(mirror.library)
        return mirror

    def _swapped(self) -> None:
        if self._on_swap:
            self._on_swap()
        self._host.untidy.set()
