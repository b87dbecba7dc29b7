"""The time and memory of other processes, which never outlive their measurement."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

PATIENCE = 3600


def memory_mb(pid: int, field: str = "VmRSS") -> float:
    """Resident memory now, or at its peak with `VmHWM`. Zero for a process that has ended."""
    with contextlib.suppress(OSError):
        if match := re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(match[1]) * 1024 / 1e6
    return 0.0


@contextlib.contextmanager
def running(command: list, **options):
    process = subprocess.Popen(command, start_new_session=True, **options)
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def timed(command: list, environment: dict[str, str]) -> dict[str, float]:
    """Wall time, with the interpreter's start, and the sum of the peak memory of the process and its children."""
    peak, start = 0.0, time.perf_counter()
    with (
        tempfile.TemporaryFile("w+") as errors,
        running(command, env=environment, stdout=subprocess.DEVNULL, stderr=errors) as process,
    ):
        family, looked = [process.pid], start
        while process.poll() is None:
            if (now := time.perf_counter()) - start > PATIENCE:
                raise TimeoutError(f"{command[1]} took over {PATIENCE} seconds")
            if now - looked > 1:
                family, looked = (
                    [process.pid, *(child.pid for child in psutil.Process(process.pid).children(True))],
                    now,
                )
            # The peak that wait4 reports would include this process's own memory at the time of the fork.
            peak = max(peak, sum(memory_mb(pid, "VmHWM") for pid in family))
            time.sleep(0.02)
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"{command[1]} ended with status {process.returncode}: {errors.read()[-2000:]}")
    return {"seconds": time.perf_counter() - start, "peak_mb": peak}


def module_command(module: str, *arguments) -> list[str]:
    return [sys.executable, "-m", module, *map(str, arguments)]


def ask_module(module: str, *arguments, **variables: str) -> dict:
    """The JSON that a module prints. A process of its own returns its memory, and can crash alone."""
    command, environment = module_command(module, *arguments), os.environ | variables
    return json.loads(subprocess.check_output(command, env=environment, timeout=PATIENCE))
