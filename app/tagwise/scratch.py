"""Temporary folders for users' files, which do not outlast a process that is killed."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "tagwise-scratch-"
_SECONDS_TO_LOCK = 10


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Its process holds a lock beside it, which the system frees however the process ends."""
    sweep()
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as outer, FileLock(Path(outer, "lock")):
        (folder := Path(outer, "files")).mkdir()
        yield folder


def sweep() -> None:
    """Delete the folders that this account's dead processes have left."""
    for outer in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # It is still locked, or has just gone.
            status = outer.lstat()
            is_own = not hasattr(os, "getuid") or status.st_uid == os.getuid()
            if is_own and time.time() - status.st_mtime > _SECONDS_TO_LOCK:
                with FileLock(outer / "lock", timeout=0):
                    pass
                shutil.rmtree(outer)
