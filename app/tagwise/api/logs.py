"""Logs are JSON lines on standard error. A line written during a request carries that request's id."""

import asyncio
import contextlib
import logging
import sys
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_OPTIONS = orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE
_FLUSH_SECONDS = 0.1
# A pipe keeps writes up to 4,096 bytes whole, so the lines of several processes do not mingle.
_FLUSH_BYTES = 3500


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            "logger": record.name,
        }
        if current := request_id.get():
            line["request_id"] = current
        if record.exc_info:
            line["error"] = self.formatException(record.exc_info)
        return orjson.dumps(line, option=orjson.OPT_UTC_Z).decode()


CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "tagwise.api.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"tagwise": {"level": "INFO"}},
}


class AccessLog:
    """One line a request, written in batches and not through `logging`, which costs a tenth of a prediction.

    A line names the route's pattern and never the address, which may hold a user, an item or Pinboard's token.
    """

    def __init__(self) -> None:
        self._lines = bytearray()
        self._timer: asyncio.TimerHandle | None = None

    def add(
        self, id: str, method: str, route: str, status: int, seconds: float, site: str | None, key_id: int | None
    ) -> None:
        line = {
            "time": datetime.now(UTC),
            "level": "info",
            "message": "request",
            "request_id": id,
            "method": method,
            "route": route,
            "status": status,
            "ms": int(seconds * 1e6) / 1000,
            "site": site,
            "key_id": key_id,
        }
        self._lines += orjson.dumps(line, option=_OPTIONS)
        if len(self._lines) > _FLUSH_BYTES:
            self.flush()
        elif self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self._flush_when_due)

    def flush(self) -> None:
        lines, self._lines = self._lines, bytearray()
        # A full disk or a closed pipe must not fail requests.
        with contextlib.suppress(OSError):
            sys.stderr.buffer.write(lines)
            sys.stderr.buffer.flush()

    def _flush_when_due(self) -> None:
        self._timer = None
        self.flush()
