"""Running the API: its socket, its processes and the worker beside them."""

import logging
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import httpx
import uvicorn
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from tagwise.api import logs
from tagwise.api.metrics import SHARED_FOLDER
from tagwise.errors import TagwiseError
from tagwise.services.jobs.worker import background_worker
from tagwise.services.keys import ensure_first_key
from tagwise.services.opening import open_installation
from tagwise.settings import Settings, load_settings

GRACE_SECONDS = 25

logger = logging.getLogger(__name__)


def serve(
    host: str = "127.0.0.1",
    port: int = 8000,
    *,
    workers: int = 1,
    run_worker: bool = True,
    before_loading: Callable[[], None] = lambda: None,
    on_ready: Callable[[str], None] | None = None,
) -> None:
    """Serve until SIGINT or SIGTERM, with the settings in the environment, which every process reads for itself.

    `before_loading` is called once the port and the database are known to work, and before any thread starts.
    `on_ready` is called on another thread with the server's address, once it answers.
    """
    settings = load_settings()
    with ExitStack() as stack:
        # Uvicorn finishes the requests in flight and then raises the signal again. Exiting lets this block clean up.
        stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, lambda *_: sys.exit(0)))
        stack.enter_context(suppress(KeyboardInterrupt))
        listener = stack.enter_context(bound(host, port))
        config = _config(workers)
        _show_first_key(settings)
        before_loading()
        if workers > 1:
            stack.enter_context(_shared_metrics())
        if run_worker:
            stack.enter_context(background_worker(settings))
        logger.info("loading the data and the model")
        threading.Thread(target=_announce, args=(_address(listener), on_ready), daemon=True).start()
        if not _run(config, listener):
            raise TagwiseError("the server could not start; the log above has the cause")


def _config(workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        "tagwise.api.app:create_app" if workers == 1 else "tagwise.api.supervised:create_supervised_app",
        factory=True,
        workers=workers,
        lifespan="on",
        ws="none",
        log_config=logs.CONFIG,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        # Longer than the idle time of most clients and proxies, so that they close first and lose no request.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=GRACE_SECONDS,
        # Loading a large library keeps a process too busy to answer its supervisor at once.
        timeout_worker_healthcheck=120,
    )


def _run(config: uvicorn.Config, listener: socket.socket) -> bool:
    """False if the application failed to start."""
    if config.workers == 1:
        server = uvicorn.Server(config)
        server.run([listener])
        return server.started
    supervisor = Multiprocess(config, sockets=[listener])
    supervisor.run()
    return all(process.exitcode != STARTUP_FAILURE for process in supervisor.processes)


@contextmanager
def bound(host: str, port: int) -> Iterator[socket.socket]:
    """Bound before the data loads, so that a busy port is reported at once. Uvicorn listens when it is ready."""
    with ExitStack() as stack:
        try:
            choices = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            family, kind, protocol, _, address = min(choices, key=lambda choice: choice[0] != socket.AF_INET)
            listener = stack.enter_context(socket.socket(family, kind, protocol))
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(address)
        except OSError as error:
            raise TagwiseError(f"cannot listen on {host}:{port}: {error.strerror}") from None
        yield listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return str(httpx.URL(scheme="http", host={"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port=port))


def _show_first_key(settings: Settings) -> None:
    with open_installation(settings) as db:
        if secret := ensure_first_key(db, settings):
            print(
                f"There was no key, so an admin key was made. Keep it: it is not shown again.\n\n  {secret}\n",
                flush=True,
            )


@contextmanager
def _shared_metrics() -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="tagwise-metrics-") as folder:
        os.environ[SHARED_FOLDER] = folder
        try:
            yield
        finally:
            del os.environ[SHARED_FOLDER]


def _announce(address: str, on_ready: Callable[[str], None] | None) -> None:
    with httpx.Client(trust_env=False) as client:
        while True:
            with suppress(httpx.TransportError):
                if client.get(f"{address}/health/ready").is_success:
                    break
            time.sleep(0.2)
    logger.info("serving on %s, with interactive documentation at %s/docs", address, address)
    if on_ready:
        on_ready(address)
