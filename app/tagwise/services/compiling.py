"""Compiling the kernels on all cores, the first time after an install."""

import multiprocessing
import sys
from collections.abc import Callable
from contextlib import suppress

from tagwise.core.engine import Engine
from tagwise.core.numeric.code_cache import awaits_code
from tagwise.core.numeric.shards import usable_cores
from tagwise.core.warming import PARTS, scratch_engine


def compile_ahead() -> None:
    """It forks, so no other thread may be at work. Whatever a child fails to compile is compiled on first use."""
    if sys.platform != "linux" or not awaits_code() or usable_cores() < 2:
        return
    engine, forking = scratch_engine(), multiprocessing.get_context("fork")
    children = [
        forking.Process(target=_quietly, args=(part, engine), daemon=True) for part in (*PARTS, _warm_up_tables)
    ]
    for child in children:
        child.start()
    for child in children:
        child.join()


def _quietly(part: Callable[[Engine], None], engine: Engine) -> None:
    with suppress(KeyboardInterrupt):
        part(engine)


def _warm_up_tables(engine: Engine) -> None:
    from tagwise.core.training.warming import warm_up_tables

    warm_up_tables(engine.library)


if __name__ == "__main__":
    compile_ahead()
