"""A reverse proxy that serves the service under a path prefix, and sends no header that tells it so."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.api.support import NO_CERTIFICATES


class PrefixProxy(ThreadingHTTPServer):
    def __init__(self, service, prefix):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.prefix, self.url = prefix, f"http://127.0.0.1:{self.server_port}{prefix}"
        self.service = httpx.Client(base_url=service, trust_env=False, verify=NO_CERTIFICATES)
        self.outside = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        self.service.close()

    def handle_error(self, *_):
        """A page that is left hangs up on its requests."""


class _Handler(BaseHTTPRequestHandler):
    def forward(self):
        proxy = self.server
        if not self.path.startswith(f"{proxy.prefix}/"):
            proxy.outside.append(self.path)
            return self.send_error(404)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.removeprefix(proxy.prefix)
        reply = proxy.service.request(self.command, path, content=body, headers=self.headers.items())
        self.send_response_only(reply.status_code)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.content)

    do_GET = do_POST = do_PUT = do_DELETE = forward

    def log_message(self, *_):
        pass
