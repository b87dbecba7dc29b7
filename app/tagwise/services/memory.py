"""Having the memory that a process frees go back to the system."""

import ctypes
import gc
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def keep_arrays_off_the_heap() -> None:
    """Have glibc map each large array by itself. In its heap, huge pages fill the holes that freed ones leave.

    Threads also share that heap, where each would keep holes of its own: 45 MB in a training on Last.fm.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 2**20)
        mallopt(_M_TRIM_THRESHOLD, 2**22)
        mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    """Return freed pages to the system. glibc would otherwise keep much of each replaced library and model."""
    # A server makes few lasting objects, so cycles that hold large arrays would wait long for a collection.
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
