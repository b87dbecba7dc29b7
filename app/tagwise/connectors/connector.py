"""A connector: one user's library at one host, and when to make a pass over it."""

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from importlib import import_module
from queue import Empty, SimpleQueue

from tagwise.connectors.hosts import HOSTS
from tagwise.connectors.hosts.host import Host
from tagwise.connectors.memory import Memory
from tagwise.connectors.outcome import Outcome
from tagwise.connectors.passes import Pass
from tagwise.connectors.retrying import GaveUp
from tagwise.connectors.secret import Secret
from tagwise.connectors.store import Progress, Store, Wishes
from tagwise.errors import NotFound, TagwiseError, Unavailable
from tagwise.replies import ConnectorMode

MOST_EVENTS = 200
"""With more bookmarks to look at than this, as after an import at the host, it is quicker to read them all."""


def open_host(kind: str, url: str, token: Secret) -> Host:
    module, name = HOSTS[kind].split(":")
    host: Host = getattr(import_module(f"tagwise.connectors.hosts.{module}"), name)(url, token)
    return host


class Connector:
    def __init__(
        self, kind: str, host: Host, store: Store, mode: ConnectorMode, wishes: Wishes, progress: Progress
    ) -> None:
        self._kind, self._host, self._store = kind, host, store
        self._mode, self._wishes, self._progress = mode, wishes, progress
        self._has_run = False
        self.events: SimpleQueue[str] = SimpleQueue()
        """The ids of bookmarks that the host says have changed."""

    def run(self, ids: Collection[str] | None = None, *, anew: bool = False) -> Outcome:
        """Raises NotFound if the connector has been erased, rather than mirror it all again, unless `anew`."""
        create = not self._has_run and self._mode != "undo"
        memory = Memory(self._store, self._store.start(self._kind, self._host.session.url, create=create, anew=anew))
        self._has_run = True
        return Pass(self._host, self._store, memory, self._mode, self._wishes, self._progress).run(ids)

    def follow(self, every: float) -> Iterator[Outcome]:
        """A whole pass `every` seconds after the last has ended, and a short one for each event between them."""
        while True:
            yield self._try(None)
            due = time.monotonic() + every
            while ids := self._wait(due):
                yield self._try(ids if len(ids) <= MOST_EVENTS else None)

    def _try(self, ids: Collection[str] | None) -> Outcome:
        try:
            return self.run(ids)
        except NotFound:
            raise
        except TagwiseError as error:
            if not self._has_run and not isinstance(error, Unavailable | GaveUp):
                raise
            return Outcome(self._mode, self._wishes.min_score, error=str(error))

    def _wait(self, due: float) -> set[str]:
        ids = set()
        if (left := due - time.monotonic()) > 0:
            with suppress(Empty):
                ids.add(self.events.get(timeout=left))
                while True:
                    ids.add(self.events.get_nowait())
        return ids
