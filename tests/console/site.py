"""Somebody's site, on another origin than the service: a page, a form's target, and a proxy for suggestions."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import httpx

from tests.api.support import NO_CERTIFICATES, bearer
from tests.support.servers import ADMIN_KEY


class Site(ThreadingHTTPServer):
    service = html = user = None

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.saved = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The tag input hangs up on a question that it no longer needs."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._reply(200, "text/html; charset=utf-8", f"<!doctype html><title>Site</title>{self.server.html}".encode())

    def do_POST(self):
        site, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/suggest-tags":
            url = f"{site.service}/users/{site.user}/tags/predict"
            reply = httpx.post(url, content=body, headers=bearer(ADMIN_KEY), trust_env=False, verify=NO_CERTIFICATES)
            return self._reply(reply.status_code, "application/json", reply.content)
        site.saved.append(parse_qs(body.decode(), keep_blank_values=True))
        self._reply(200, "text/html", b"<h1>Saved</h1>")

    def _reply(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Security-Policy", "script-src http://127.0.0.1:*; style-src 'none'")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
