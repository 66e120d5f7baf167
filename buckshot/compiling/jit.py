"""The decorators that every kernel takes, and the choice of the back end behind them.

numba compiles the kernels. If it cannot be imported, or `NUMBA_DISABLE_JIT=1` is set, they run as
plain Python, which gives the same answers slowly. In the static site they are WebAssembly. A back
end is a module that defines each of the public functions below.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast

from buckshot.compiling import python_backend

Function = TypeVar("Function", bound=Callable[..., Any])


def _choose_backend() -> ModuleType:
    if sys.platform == "emscripten":
        from buckshot.compiling import wasm_backend

        if (wasm_backend.FOLDER / wasm_backend.MODULE_FILE).exists():
            return wasm_backend
    try:
        import numba
    except ImportError as error:
        if not isinstance(error, ModuleNotFoundError):
            print(f"buckshot: numba does not load ({error}), so this is slow.", file=sys.stderr)
        return python_backend
    if numba.config.DISABLE_JIT:
        return python_backend
    from buckshot.compiling import numba_backend

    return numba_backend


_backend = _choose_backend()
ENABLED = _backend is not python_backend


def helper(function: Function) -> Function:
    """Mark a function that is inlined into the kernels that call it. Python can call it too."""
    return cast(Function, _backend.helper(function))


def inlined(function: Function) -> Function:
    """Mark a part of a recursive routine, to be inlined before its types are inferred.

    numba can cache a function that calls itself, but not two that call each other.
    """
    return cast(Function, _backend.inlined(function))


def routine(function: Function) -> Function:
    """Mark a function that is recursive or too large to inline. Only kernels can call it.

    Never pass one an integer literal: numba compiles a second copy, and a cached recursion crashes.
    """
    return cast(Function, _backend.routine(function))


def kernel(function: Function) -> Function:
    """Mark an entry point from Python. Its compiled code releases the GIL and is cached on disk."""
    return cast(Function, _backend.kernel(function))


def brief_kernel(function: Function) -> Function:
    """Mark a `kernel` that keeps the GIL, since handing it to another thread would take longer."""
    return cast(Function, _backend.kernel(function, releases_lock=False))


def intrinsic(function: Function) -> Function:
    """Mark a function that a compiling back end replaces with its own code of the same name."""
    return cast(Function, _backend.intrinsic(function))


def is_ready(entry: Any) -> bool:
    """Return whether a `kernel` can be called without compiling it first."""
    return bool(_backend.is_ready(entry))


def load(entry: Any, *arguments: Any) -> None:
    """Compile a `kernel` for these arguments, or read it from disk, without running it."""
    _backend.load(entry, *arguments)
