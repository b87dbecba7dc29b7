"""Compiling the kernels on all cores, the first time after an install or an upgrade."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from tagwise.core.engine import Engine
from tagwise.core.numeric.code_cache import missing_mark
from tagwise.core.numeric.shards import usable_cores
from tagwise.core.warming import PARTS, scratch_engine


def compile_ahead() -> None:
    """It forks, so no other thread may be at work. Whatever a child fails to compile is compiled on first use."""
    if sys.platform != "linux" or not (mark := missing_mark()) or usable_cores() < 2:
        return
    engine, forking = scratch_engine(), multiprocessing.get_context("fork")
    children = [
        forking.Process(target=_quietly, args=(part, engine), daemon=True) for part in (*PARTS, _warm_up_tables)
    ]
    for child in children:
        child.start()
    for child in children:
        child.join()
    with suppress(OSError):
        mark.touch()


def _quietly(part: Callable[[Engine], None], engine: Engine) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        part(engine)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _warm_up_tables(engine: Engine) -> None:
    from tagwise.core.training.warming import warm_up_tables

    warm_up_tables(engine.library)


if __name__ == "__main__":
    compile_ahead()
