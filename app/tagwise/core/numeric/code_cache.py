"""Keeps kernels' machine code on disk, each under a digest of everything that was compiled into it.

numba's own cache looks only at a kernel's file, so it goes on running old code after a helper or a constant in another
file has changed. It also refuses to start where it cannot write.
"""

import hashlib
import os
import pickle
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.extending import is_jitted
from numba.misc.appdirs import AppDirs


def _folders() -> list[Path]:
    """Code is read from the first folder that has it, and written to the first that takes it.

    A shared temporary folder is not among them, since another account could plant code there.
    """
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR)]
    return [Path(__file__).with_name("__pycache__"), Path(AppDirs("tagwise", appauthor=False).user_cache_dir)]


def _tools() -> tuple[Any, ...]:
    return sys.version_info[:2], numba.__version__, np.__version__, numba.config.BOUNDSCHECK, int(numba.config.OPT)


def missing_mark() -> Path | None:
    """A file to create once this core's kernels have been compiled here. None if there is one, or nowhere to write."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    name = f"{_digest(zlib.crc32(b''.join(sources)), _tools(), llvm.get_host_cpu_name())}.compiled"
    if any(os.path.exists(folder / name) for folder in _folders()):
        return None
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder / name
    return None


def _code_parts(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    yield code.co_code, code.co_names, code.co_varnames
    for constant in code.co_consts:
        yield list(_code_parts(constant, namespace)) if isinstance(constant, CodeType) else constant
    for name in code.co_names:
        if name in namespace:
            yield _value_parts(namespace[name], code.co_names)


def _value_parts(value: Any, attributes: tuple[str, ...]) -> Any:
    """What numba takes from a global: compiled code, a module's members, a tuple class's fields, or a constant."""
    if is_jitted(value):
        return _digest_of(value)
    if intrinsic := getattr(value, "_defn", None):
        return list(_code_parts(intrinsic.__code__, {}))
    if isinstance(value, ModuleType):
        members = {} if value is np else vars(value)
        return value.__name__, [_value_parts(members[name], ()) for name in attributes if name in members]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    return value, getattr(value, "_fields", None)


@cache
def _digest_of(kernel: Any) -> str:
    function = kernel.py_func
    options = sorted((name, sorted(on) if isinstance(on, set) else on) for name, on in kernel.targetoptions.items())
    code = list(_code_parts(function.__code__, function.__globals__))
    return _digest(function.__module__, function.__qualname__, function.__defaults__, options, code)


def _type_parts(kind: Any) -> Any:
    """A type's name leaves out the fields of a named tuple."""
    members = [_type_parts(member) for member in getattr(kind, "types", ())]
    return str(kind), getattr(kind, "instance_class", None), getattr(kind, "fields", None), members


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _rebuilt(context: Any, library: Any, *rest: Any) -> Any:
    """numba keeps each kernel's LLVM module in case another is compiled that calls it. Its bitcode is far smaller."""
    compiled, (_, _, (_, bitcode)) = compiler.CompileResult._rebuild(context, library, *rest), library
    compiled.library._shared_module = None
    compiled.library._get_module_for_linking = cache(partial(llvm.parse_bitcode, bitcode))
    return compiled._replace(type_annotation=None)


class CodeCache(caching.NullCache):  # type: ignore[misc]
    """One file for each kernel, signature and processor. A file that is missing or damaged is compiled again."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel

    def _file_name(self, signature: Any, context: Any) -> str:
        types = [_type_parts(kind) for kind in getattr(signature, "args", signature)]
        digest = _digest(_digest_of(self._kernel), types, _tools(), context.codegen().magic_tuple())
        return f"{self._kernel.__name__}-{digest}.nbc"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        name = self._file_name(signature, context)
        for folder in _folders():
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                return _rebuilt(context, *pickle.loads((folder / name).read_bytes()))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            return
        name, code = self._file_name(signature, compiled.target_context), serialize.dumps(compiled._reduce())
        for folder in _folders():
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                draft = folder / f"{uuid.uuid4().hex}.tmp"
                draft.write_bytes(code)
                return os.replace(draft, folder / name)
