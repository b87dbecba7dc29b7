"""The three ways in which a loop over arrays is compiled. Each compiles on first use, and is then kept on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from tagwise.core.numeric.code_cache import CodeCache

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"no_cfunc_wrapper": True, "fastmath": {"contract", "reassoc", "nsz", "arcp"}, "error_model": "numpy"}


def _compiled(function: _Function, **options: bool) -> _Function:
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    dispatcher._cache = CodeCache(dispatcher)
    return cast(_Function, dispatcher)


def kernel(function: _Function) -> _Function:
    """A loop that runs within a request. It keeps the GIL, which a busy thread would be slow to give back."""
    return _compiled(function)


def bulk_kernel(function: _Function) -> _Function:
    """A long loop of loading or training. It lets other threads run."""
    return _compiled(function, nogil=True)


def inlined(function: _Function) -> _Function:
    """A few lines that are copied into each kernel that calls them. They may neither make nor return an array."""
    return _compiled(function, forceinline=True, _nrt=False)
