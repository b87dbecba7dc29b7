"""Keeps a serving library's vectors up to date. Nothing is encoded on the event loop."""

import asyncio
import time
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from tagwise.core.library.library import Library
from tagwise.core.library.meanings import MAX_VECTORS
from tagwise.core.library.vectors import KINDS, Vectors, Wanted
from tagwise.core.tags.queries import TagQuery
from tagwise.core.text.embeddings import Vector
from tagwise.core.text.passages import Page
from tagwise.replies import EncoderStatus
from tagwise.services.meaning import asking, embedding
from tagwise.services.meaning.finding import RETRY_SECONDS, search_for
from tagwise.services.meaning.holder import Holder
from tagwise.services.meaning.threads import BACKLOG, WRITES, run_in
from tagwise.services.serving.background import build, whenever
from tagwise.services.serving.link import Link
from tagwise.storage.database import Database
from tagwise.storage.vectors import Stored

START_SECONDS = 20
"""How long after it began a download may keep a server from starting."""
WRITE_SECONDS = 3
"""The longest that a write waits for its vectors."""
SAVE_SECONDS, GRACE_SECONDS = 0.05, 0.25
"""Vectors gather for a moment before they are stored. Others' writes are given time to bring their own."""


class Meaning:
    def __init__(self, db: Database, link: Link, name: str, holder: Holder) -> None:
        self.search = search_for(name)
        self._db, self._link, self._holder = db, link, holder
        self._writes: dict[asyncio.Task[None], int] = {}
        self._fresh, self._unsaved, self._backlog = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._seen: Vectors | None = None

    async def start(self) -> None:
        if self.search.state == "loading":
            patience = self.search.started + START_SECONDS - time.monotonic()
            await asyncio.wait([asyncio.wrap_future(self.search.result)], timeout=max(patience, 0))

    def duties(self) -> list[Coroutine[Any, Any, None]]:
        if self.search.state == "off":
            return []
        work = (self._fresh, self._encode_others), (self._unsaved, self._save_soon), (self._backlog, self._work_off)
        return [self._adopt(), *(whenever(wanted, duty) for wanted, duty in work)]

    async def stop(self) -> None:
        for task in self._writes:
            task.cancel()
        # The database may be away or the site deleted. A vector that is not stored is only made again.
        with suppress(Exception):
            await asyncio.wait_for(self._save(), WRITE_SECONDS)

    async def load(self, library: Library) -> None:
        """Give a library that is not yet served its stored vectors."""
        if encoder := self.search.encoder:
            await build(lambda: embedding.load_vectors(self._db, library, encoder))

    def status(self) -> EncoderStatus:
        search, vectors = self.search, self._holder.library.vectors
        return {
            "name": search.name,
            "state": search.state,
            "error": search.error,
            "texts": len(vectors),
            "waiting": vectors.count_waiting(),
        }

    def followed(self) -> None:
        """The library has taken up changes, or is a new one."""
        vectors = self._holder.library.vectors
        if vectors.fresh:
            self._fresh.set()
        if vectors.unsaved:
            self._unsaved.set()
        if vectors.overflowed or vectors is not self._seen:
            vectors.overflowed, self._seen = False, vectors
            self._backlog.set()
        if len(vectors) > MAX_VECTORS or (not vectors.width and self.search.encoder):
            self._holder.reload()

    async def written(self, seconds: float = WRITE_SECONDS) -> None:
        """Return once the texts that have just been written count, or after so many seconds."""
        vectors, revision = self._holder.library.vectors, self._holder.revision
        if vectors.fresh:
            task = asyncio.create_task(self._encode_own(vectors))
            self._writes[task] = revision
            task.add_done_callback(self._writes.pop)
        # Writes that were committed together share one task.
        if due := [task for task, at in self._writes.items() if at == revision]:
            await asyncio.wait(due, timeout=seconds)

    async def understood(self, query: TagQuery) -> TagQuery:
        return await asking.understood(self._holder, self.search.encoder, query)

    async def vector(self, user: str, page: Page) -> Vector:
        """The vector of a request's words. It is empty if there are none, or there is no encoder."""
        return await asking.vector_of(self._holder.library, self.search.encoder, user, page)

    async def _adopt(self) -> None:
        """Take up an encoder that comes late."""
        while await asyncio.wrap_future(self.search.result) is None:
            await asyncio.sleep(RETRY_SECONDS + 1)
            self.search = search_for(self.search.name)
        self.followed()

    async def _encode_own(self, vectors: Vectors) -> None:
        # The write has succeeded whatever happens here, and the backlog's duty tries again and reports errors.
        with suppress(Exception):
            await self._encode_fresh(vectors, WRITES)

    async def _encode_others(self) -> None:
        await asyncio.sleep(GRACE_SECONDS)
        await self._encode_fresh(self._holder.library.vectors, BACKLOG)

    async def _encode_fresh(self, vectors: Vectors, threads: ThreadPoolExecutor) -> None:
        fresh, vectors.fresh = sorted(vectors.fresh), set()
        try:
            for kind in KINDS:
                ids = [id for of, id in fresh if of == kind]
                for start in range(0, len(ids), embedding.CHUNK):
                    await self._encode(vectors, vectors.waiting(kind, ids[start : start + embedding.CHUNK]), threads)
        except Exception:
            self._backlog.set()
            raise

    async def _work_off(self) -> None:
        vectors = self._holder.library.vectors
        for kind, ids in embedding.backlog(vectors):
            await self._encode(vectors, vectors.waiting(kind, ids), BACKLOG)
            await self._save()

    async def _encode(self, vectors: Vectors, wanted: Wanted, threads: ThreadPoolExecutor) -> None:
        library, encoder = self._holder.library, self.search.encoder
        if not len(wanted.ids) or encoder is None or library.vectors is not vectors:
            return
        tags = embedding.tag_pages(library, wanted)
        sources = await self._link.call(
            self._link.readers, lambda: embedding.read_sources(self._db, encoder, wanted, tags)
        )
        sources.known.update(vectors.recent.among(page.digest for page in sources.pages.values()))
        made = await run_in(threads, lambda: embedding.make(encoder, wanted, sources))
        if sources.revision != self._holder.revision:
            # The words that were read may be newer than the library, and be private where the old ones were not.
            await self._holder.catch_up()
        vectors.supply(*made)
        for id in wanted.ids.tolist() if threads is WRITES else ():
            # Until it is stored, this is where the next post with the same words finds it.
            if (row := vectors.row(wanted.kind, id)) >= 0:
                vectors.recent.put(None, vectors.digests.item(row), vectors.at(row).copy())
        vectors.unsaved.update((wanted.kind, id) for id in wanted.ids.tolist() if id not in sources.stored)
        self._unsaved.set()

    async def _save_soon(self) -> None:
        await asyncio.sleep(SAVE_SECONDS)
        await self._save()

    async def _save(self) -> None:
        vectors, encoder = self._holder.library.vectors, self.search.encoder
        if not vectors.unsaved or encoder is None:
            return
        unsaved, vectors.unsaved = vectors.unsaved, set()
        made: dict[int, list[Stored]] = {}
        for kind, id in unsaved:
            if (row := vectors.row(kind, id)) >= 0:
                made.setdefault(kind, []).append(Stored(id, vectors.digests.item(row), vectors.at(row).tobytes()))
        try:
            await self._link.call(self._link.writers, lambda: embedding.save(self._db, encoder, made))
        except BaseException:
            vectors.unsaved |= unsaved
            raise
