"""The decorators that every kernel takes, and the folder where compiled code is kept.

With `NUMBA_DISABLE_JIT=1` they all leave plain Python functions, which give the same answers.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import hashlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from buckshot.common.storage import cache_folder
from buckshot.compiling.kernel_cache import KernelCache
from buckshot.compiling.linking import KernelCompiler, PartCompiler
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.position import MAX_SHELLS

Function = TypeVar("Function", bound=Callable[..., Any])

ENABLED = not numba.config.DISABLE_JIT

# Kernels never allocate, so reference counting (_nrt) would be pure overhead.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PART_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": PartCompiler}
_PACKAGE = Path(__file__).resolve().parent.parent
# Packages whose kernels call no others. All the rest are built on the engine's.
_SEPARATE_GAMES = ("risk", "tournament")


def helper(function: Function) -> Function:
    """A function that kernels compile into themselves, and that Python can call as it is."""
    register = register_jitable(forceinline=True, **_PART_OPTIONS)
    return cast(Function, register(function))


def inlined(function: Function) -> Function:
    """A piece of a recursive kernel. numba caches self-recursion, but not mutual recursion."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def routine(function: Function) -> Function:
    """A function for kernels alone, which calls itself or is too large to copy into its callers.

    Never pass one an integer literal: numba compiles a second copy, and a cached recursion crashes.
    """
    # Unless it is said, `forceinline` is inherited from whichever function calls this one first.
    return cast(Function, numba.njit(forceinline=False, **_PART_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """An entry point from Python. It releases the GIL, and is cached on disk."""
    compiled = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    if ENABLED:
        compiled._cache = KernelCache(function, _kernel_folder(_game_of(function)))
    return cast(Function, compiled)


def is_ready(entry: Any) -> bool:
    """Whether calling a `kernel` would find its machine code, in memory or on disk."""
    return not ENABLED or bool(entry.signatures) or entry._cache.holds_code(entry.targetctx)


def load(entry: Any, *arguments: Any) -> None:
    """Compile a `kernel` for these arguments, or read it from disk, without running it."""
    if ENABLED and not entry.signatures:
        with _in_a_hurry():
            entry.compile(tuple(map(numba.typeof, arguments)))


@contextlib.contextmanager
def _in_a_hurry() -> Iterator[None]:
    """Compile sooner. These kernels are all branches, and gain nothing from heavier optimising."""
    config = numba.config
    with global_compiler_lock:
        level, vectorising, collecting = config.OPT, config.LOOP_VECTORIZE, gc.isenabled()
        config.OPT, config.LOOP_VECTORIZE = type(level)(2), False
        gc.disable()
        try:
            yield
        finally:
            config.OPT, config.LOOP_VECTORIZE = level, vectorising
            if collecting:
                gc.enable()


def _game_of(function: Callable[..., Any]) -> str:
    package = function.__module__.removeprefix("buckshot.").partition(".")[0]
    return package if package in _SEPARATE_GAMES else "roulette"


def _kernel_sources(game: str) -> list[Path]:
    if game in _SEPARATE_GAMES:
        return [
            Path(__file__),
            *sorted((_PACKAGE / game).glob("kernels*/*.py")),
            *sorted((_PACKAGE / game).glob("kernels.py")),
        ]
    patterns = ("compiling/*.py", "engine/*.py", "solver/kernels/*.py", "*/*kernels.py")
    paths = [path for pattern in patterns for path in sorted(_PACKAGE.glob(pattern))]
    return [path for path in paths if path.parent.name not in _SEPARATE_GAMES]


@functools.cache
def _kernel_folder(game: str) -> Path:
    """A folder for this exact source of one game, wherever that is installed."""
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    if game not in _SEPARATE_GAMES:
        digest.update(repr((list(Item), HAND_SIZE, MAX_SHELLS)).encode())
    for path in _kernel_sources(game):
        digest.update(path.read_bytes())
    return cache_folder().absolute() / "kernels" / f"{game}-{digest.hexdigest()[:16]}"
