"""Hearing a host's webhook. An event is trusted for a bookmark's id alone: the bookmark is then read from the host."""

import hmac
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import orjson

from tagwise.errors import Invalid

MAX_EVENT_BYTES = 65_536
SHORTEST_TOKEN = 16


@contextmanager
def listening(address: str, token: str, field: str, hear: Callable[[str], None]) -> Iterator[int]:
    """Serve on `[HOST:]PORT` in a thread, and give the port. `hear` gets the `field` of each event."""
    if not (parts := re.fullmatch(r"(?:([^:]+):)?([0-9]{1,5})", address)) or int(parts[2]) > 65_535:
        raise Invalid("must be a port, or an address such as 0.0.0.0:8001", "--listen")
    if len(token) < SHORTEST_TOKEN:
        raise Invalid(f"must have at least {SHORTEST_TOKEN} characters", "TAGWISE_WEBHOOK_TOKEN")

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_POST(self) -> None:
            self.send_response(self._take())
            self.send_header("Content-Length", "0")
            self.end_headers()

        def _take(self) -> int:
            if not hmac.compare_digest(self.headers.get("Authorization", "").encode(), f"Bearer {token}".encode()):
                return 401
            if not re.fullmatch("[0-9]{1,12}", length := self.headers.get("Content-Length", "")):
                return 411
            if int(length) > MAX_EVENT_BYTES:
                return 413
            try:
                id = orjson.loads(self.rfile.read(int(length)))[field]
            except (ValueError, LookupError, TypeError):
                return 400
            if not (isinstance(id, str) and re.fullmatch("[A-Za-z0-9_-]{1,100}", id)):
                return 400
            hear(id)
            return 202

        def log_message(self, *_: object) -> None:
            """A request's line could hold anything, a token included."""

    try:
        server = ThreadingHTTPServer((parts[1] or "127.0.0.1", int(parts[2])), Handler)
    except OSError as error:
        raise Invalid(f"cannot listen on {address}: {error.strerror}", "--listen") from None
    with server:
        threading.Thread(target=server.serve_forever, name="tagwise-webhook", daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
