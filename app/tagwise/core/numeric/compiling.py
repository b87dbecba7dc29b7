"""The ways in which a loop over arrays is compiled. Each compiles on first use, and is then kept on disk."""

import gc
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core.registry import CPUDispatcher

from tagwise.core.numeric.code_cache import CodeCache

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {
    "nopython": True,
    "no_cfunc_wrapper": True,
    "fastmath": {"contract", "reassoc", "nsz", "arcp"},
    "error_model": "numpy",
}
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}


class _Compiled(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(function, targetoptions=_OPTIONS | options)
        self._cache = CodeCache(self)

    def compile(self, signature: Any) -> Any:
        """Collections would take a seventh of the time, in walking what the compiler has kept."""
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile(signature)
        finally:
            if collecting:
                gc.enable()


class _Callee(_Compiled):
    """A kernel as other kernels call it: with no way in from Python, and no copy for each constant argument."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(list(map(types.unliteral, arguments)), keywords)


class _Kernel(_Compiled):
    @cached_property
    def _callee(self) -> _Callee:
        return _Callee(self.py_func, **self.targetoptions, no_cpython_wrapper=True)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._callee)


class _FixedKernel(_Kernel):
    __slots__ = ("__call__",)

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.__call__: Callable[..., Any] = self._first_call

    def _first_call(self, *arguments: Any) -> Any:
        hints = [self.py_func.__annotations__.get(name) for name in self.py_func.__code__.co_varnames]
        kinds = [_SCALARS.get(hint) or numba.typeof(value) for value, hint in zip(arguments, hints, strict=False)]
        entry = self.compile(tuple(kinds))
        self.disable_compile()
        self.__call__ = super().__call__ if numba.config.BOUNDSCHECK else entry
        return self(*arguments)


def kernel(function: _Function) -> _Function:
    """A loop that runs within a request. It keeps the GIL, which a busy thread would be slow to give back."""
    return cast(_Function, _Kernel(function))


def fixed_kernel(function: _Function) -> _Function:
    """A kernel that Python gives the same types and layouts at every call, so that only the first works them out.

    Working them out takes half a microsecond for each named tuple, or a fifth of a prediction. Where bounds are
    checked, so are these types.
    """
    return cast(_Function, _FixedKernel(function))


def bulk_kernel(function: _Function) -> _Function:
    """A long loop of loading or training. It lets other threads run."""
    return cast(_Function, _Kernel(function, nogil=True))


def inlined(function: _Function) -> _Function:
    """A few lines that are copied into each kernel that calls them. They may neither make nor return an array."""
    return cast(_Function, _Kernel(function, forceinline=True, _nrt=False))
