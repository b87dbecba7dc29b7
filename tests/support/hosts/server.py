"""A loopback server with a person's bookmarks, which a test edits as that person would."""

import itertools
import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TOKEN = "the-secret-token-of-the-host"
HANG_UP = "hang up"


@dataclass
class Saved:
    id: int
    url: str
    title: str
    tags: list
    created: float
    modified: float
    text: str = ""
    private: bool = True
    archived: bool = False
    by_ai: set = field(default_factory=set)


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def iso(seconds, form="%Y-%m-%dT%H:%M:%S.000Z"):
    return datetime.fromtimestamp(seconds, UTC).strftime(form)


def route(method, pattern):
    def mark(function):
        function.route = method, re.compile(pattern)
        return function

    return mark


class HostServer:
    """An answer is `(status, body)`, `(status, body, headers)` or HANG_UP. `interfere` may give one first."""

    def __init__(self):
        self.bookmarks, self.requests, self.token = {}, [], TOKEN
        self.interfere = lambda request: None
        self._ids, self._clock = itertools.count(1), itertools.count(1_700_000_000, 60)
        self._routes = [
            (*value.route, getattr(self, name)) for name in dir(self) if hasattr(value := getattr(self, name), "route")
        ]

    def __enter__(self):
        host = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def handle(self):
                # Tests kill connectors, and let them time out.
                with suppress(ConnectionError):
                    super().handle()

            def handle_any(self):
                url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Request(self.command, url.path, dict(parse_qsl(url.query)), dict(self.headers), body)
                host.requests.append(request)
                answer = host.interfere(request) or host.answer(request)
                if answer == HANG_UP:
                    self.close_connection = True
                    return
                status, content, *headers = answer
                data = content if isinstance(content, bytes) else json.dumps(content).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_any

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def accepts(self, authorization):
        return authorization == f"Bearer {self.token}"

    def answer(self, request):
        if not self.accepts(request.headers.get("Authorization", "")):
            return 401, {"error": f"{request.headers.get('Authorization')} is not a valid token"}
        for method, pattern, handler in self._routes:
            if request.method == method and (match := pattern.fullmatch(request.path)):
                if not match.groups():
                    return handler(request)
                saved = self.bookmarks.get(int(match[1]))
                return handler(request, saved, *match.groups()[1:]) if saved else self.missing()
        return 404, {"error": "no such route"}

    def missing(self):
        return 404, {"error": "not found"}

    def add(self, url, title, tags=(), **details):
        now = next(self._clock)
        saved = Saved(next(self._ids), url, title, list(tags), now, now, **details)
        self.bookmarks[saved.id] = saved
        return saved

    def edit(self, saved, **changes):
        vars(saved).update(changes, modified=next(self._clock))

    def rename(self, old, new):
        """No host counts this as a change to the bookmarks."""
        for saved in self.bookmarks.values():
            saved.tags = list(dict.fromkeys(new if tag == old else tag for tag in saved.tags))
            saved.by_ai = {new if tag == old else tag for tag in saved.by_ai}

    def writes(self):
        return [request for request in self.requests if request.method != "GET" and "oauth" not in request.path]
