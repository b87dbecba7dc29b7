"""The installed `tagwise` command, run as a user runs it. Keyword arguments become TAGWISE_* variables."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from tests.support.postgres import free_port
from tests.support.waiting import eventually

ADMIN_KEY = "an-admin-key-for-the-tests-0123456789"
COMMAND = str(Path(sys.executable).with_name("tagwise"))


def environment(database_url, **settings):
    settings = {
        "database_url": database_url,
        "admin_key": ADMIN_KEY,
        "auto_retrain": False,
        "encoder": os.environ.get("TAGWISE_ENCODER", "none"),
    } | settings
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TAGWISE_")}
    return inherited | {f"TAGWISE_{name.upper()}": str(value) for name, value in settings.items() if value is not None}


def tagwise(database_url, *arguments, **settings):
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(database_url, **settings), capture_output=True, text=True)


class Server:
    """`tagwise serve` on a free loopback port. It keeps its address when it is started again."""

    def __init__(self, database_url, *arguments, **settings):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.command = [COMMAND, "serve", "--port", str(port), *map(str, arguments)]
        self.environment = environment(database_url, **settings)
        self.process = None

    def __enter__(self):
        self.log = tempfile.NamedTemporaryFile("ab", prefix="tagwise-serve-")
        headers = {"Authorization": f"Bearer {self.environment.get('TAGWISE_ADMIN_KEY', 'none')}"}
        self.client = httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.client.close()
        try:
            self.stop()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.log.close()

    def start(self, wait=True):
        self.process = subprocess.Popen(
            self.command, env=self.environment, stdout=self.log, stderr=self.log, start_new_session=True
        )
        if wait:
            # The first run after an install compiles the scoring loops.
            eventually(self.is_ready, timeout=600)

    def is_ready(self):
        assert self.process.poll() is None, self.output()
        try:
            return self.client.get("/health/ready").status_code == 200
        except httpx.TransportError:
            return False

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        """SIGKILL the main process alone, so that a test can see whether its children follow."""
        self.process.kill()
        self.process.wait()

    def output(self):
        return Path(self.log.name).read_text()
