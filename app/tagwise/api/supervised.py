"""The application, in one of several serving processes."""

import signal
import threading
from multiprocessing import parent_process

from starlette.types import ASGIApp

from tagwise.api.app import create_app


def create_supervised_app() -> ASGIApp:
    threading.Thread(target=_stop_with_supervisor, daemon=True).start()
    return create_app()


def _stop_with_supervisor() -> None:
    """The processes of a killed supervisor would otherwise keep the port from its successor."""
    if supervisor := parent_process():
        supervisor.join()
        signal.raise_signal(signal.SIGTERM)
