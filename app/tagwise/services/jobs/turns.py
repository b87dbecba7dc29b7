"""Which site's job runs next. Sites take turns, so one that queues many jobs delays another by one job at most."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from tagwise.services.jobs import retraining
from tagwise.services.opening import current_database
from tagwise.services.writing.upkeep import keep_up
from tagwise.settings import Settings
from tagwise.sites import DEFAULT_SITE, Site, in_share
from tagwise.storage import directory, jobs, views
from tagwise.storage.database import Database
from tagwise.storage.revisions import read_state

Need = Literal["running", "requested", "automatic"]

LOOKS_AT_ONCE = 20
"""The most sites that one round asks. A worker may share its process with a server."""
_RETRY_SECONDS = 1.0


def need_of(connection: sa.Connection, settings: Settings) -> Need | None:
    if jobs.live_job(connection):
        return "running"
    if jobs.unfinished(connection):
        return "requested"
    return "automatic" if retraining.is_due(connection, settings) or views.need_sweeping(connection) else None


@dataclass(slots=True)
class _Watched:
    db: Database
    site: Site | None
    announced: int = 0
    seen: int | None = None
    """The site's revision when it was last asked."""
    asked_at: float = 0.0
    ask_at: float = 0.0


class Turns:
    """One query tells which sites have changed. Only those are asked, and now and then the rest, since time passes."""

    def __init__(self, db: Database, settings: Settings) -> None:
        self._db, self._settings = db, settings
        self._watched: dict[str | None, _Watched] = {}
        if in_share(DEFAULT_SITE, settings.site):
            self._watched[None] = _Watched(db, None)
        # Two lines are served in turn, so that what a person asked for never waits behind every site's retraining.
        self._lines: dict[Need, dict[str | None, Database]] = {"requested": {}, "automatic": {}}

    def __contains__(self, store: str | None) -> bool:
        return store in self._watched

    def refresh(self, busy: Collection[str | None]) -> list[Exception]:
        """Put the sites that need a job in line. One site's failure is returned, and holds up no other."""
        self._read_directory()
        now, failures = time.monotonic(), []
        free = [watched for store, watched in self._watched.items() if store not in busy]
        due = [watched for watched in free if _has_changed(watched) or watched.ask_at <= now]
        due.sort(key=lambda watched: (watched.site is not None, not _has_changed(watched), watched.asked_at))
        for watched in due[:LOOKS_AT_ONCE]:
            watched.asked_at = now
            try:
                self._ask(watched)
            except Exception as error:
                watched.seen, watched.ask_at = None, now + _RETRY_SECONDS
                failures.append(error)
        return failures

    def take(self) -> Database | None:
        for need, line in self._lines.items():
            if line:
                self._lines[need] = self._lines.pop(need)
                store = next(iter(line))
                self._watched[store].ask_at = 0
                return line.pop(store)
        return None

    def _read_directory(self) -> None:
        listed: set[str | None] = {None}
        for site, revision in directory.read_announced(self._db).items():
            listed.add(site.store)
            if watched := self._watched.get(site.store):
                watched.site, watched.announced = site, revision
            elif in_share(site.name, self._settings.site):
                self._watched[site.store] = _Watched(self._db.of(site.name, site.store), site, revision)
        for store in self._watched.keys() - listed:
            del self._watched[store]
            self._line_up(store, None)

    def _ask(self, watched: _Watched) -> None:
        if watched.site:
            current_database(self._db, self._settings, watched.site)
        more_upkeep = keep_up(watched.db)
        with watched.db.snapshot() as connection:
            watched.seen, need = read_state(connection).revision, need_of(connection, self._settings)
        self._line_up(watched.db.store, need)
        # The default site announces nothing, and a running job's end or death is not announced either.
        pause = 0.0 if watched.site is None else _RETRY_SECONDS if need == "running" else self._pause()
        watched.ask_at = watched.asked_at + (min(pause, _RETRY_SECONDS) if more_upkeep else pause)

    def _pause(self) -> float:
        """Half the interval between trainings, within bounds, and long enough to ask at most ten sites a second."""
        return max(_RETRY_SECONDS, min(self._settings.retrain_interval_seconds / 2, 300), len(self._watched) / 10)

    def _line_up(self, store: str | None, need: Need | None) -> None:
        for kind, line in self._lines.items():
            if kind == need:
                line.setdefault(store, self._watched[store].db)
            else:
                line.pop(store, None)


def _has_changed(watched: _Watched) -> bool:
    return watched.seen is not None and watched.announced > watched.seen
