"""The decorators that every kernel takes, and the folder where compiled code is kept.

With `NUMBA_DISABLE_JIT=1` they all leave plain Python functions, which give the same answers.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.position import MAX_SHELLS

Function = TypeVar("Function", bound=Callable[..., Any])

ENABLED = not numba.config.DISABLE_JIT

# Kernels never allocate, so reference counting (_nrt) would be pure overhead.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PACKAGE = Path(__file__).resolve().parent.parent
# Packages whose kernels call no others. All the rest are built on the engine's.
_SEPARATE_GAMES = ("risk", "tournament")


def helper(function: Function) -> Function:
    """A function that kernels compile into themselves, and that Python can call as it is."""
    register = register_jitable(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return cast(Function, register(function))


def inlined(function: Function) -> Function:
    """A piece of a recursive kernel. numba caches self-recursion, but not mutual recursion."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def routine(function: Function) -> Function:
    """A function for kernels alone, which calls itself or is too large to copy into its callers.

    Never pass one an integer literal: numba compiles a second copy, and a cached recursion crashes.
    """
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """An entry point from Python. It releases the GIL, and is cached on disk."""
    folder = _kernel_folder(_game_of(function))
    # numba reads the folder while it decorates, so other users of numba keep their own.
    their_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled = numba.njit(nogil=True, cache=folder is not None, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = their_folder
    return cast(Function, compiled)


def is_ready(entry: Any) -> bool:
    """Whether calling a `kernel` would find its machine code, in memory or on disk."""
    return not ENABLED or bool(entry.signatures) or any(_cache_files(entry))


def load(entry: Any, *arguments: Any) -> None:
    """Compile a `kernel` for these arguments, or read it from disk, without running it."""
    if not ENABLED or entry.signatures:
        return
    signature = tuple(map(numba.typeof, arguments))
    cached = list(_cache_files(entry))
    with _in_a_hurry():
        try:
            entry.compile(signature)
        except Exception:
            # A damaged cache file can fail in any way at all. Without it, a real fault fails again.
            if not cached:
                raise
            for path in cached:
                path.unlink(missing_ok=True)
            entry.compile(signature)


@contextlib.contextmanager
def _in_a_hurry() -> Iterator[None]:
    """Compile sooner. These kernels are all branches, and gain nothing from heavier optimising."""
    config = numba.config
    with global_compiler_lock:
        level, vectorising, collecting = config.OPT, config.LOOP_VECTORIZE, gc.isenabled()
        config.OPT, config.LOOP_VECTORIZE = type(level)(1), False
        gc.disable()
        try:
            yield
        finally:
            config.OPT, config.LOOP_VECTORIZE = level, vectorising
            if collecting:
                gc.enable()


def cache_folder() -> Path:
    """Where buckshot keeps what it can make again. `BUCKSHOT_CACHE_DIR` moves it."""
    return Path(os.environ.get("BUCKSHOT_CACHE_DIR") or platformdirs.user_cache_dir("buckshot"))


def _cache_files(entry: Any) -> list[Path]:
    folder = entry.stats.cache_path
    return list(Path(folder).glob(f"*.{entry.__name__}-*.nb[ic]")) if folder else []


def _game_of(function: Callable[..., Any]) -> str:
    package = function.__module__.removeprefix("buckshot.").partition(".")[0]
    return package if package in _SEPARATE_GAMES else "roulette"


def _kernel_sources(game: str) -> list[Path]:
    if game in _SEPARATE_GAMES:
        return [_PACKAGE / "engine/jit.py", *sorted((_PACKAGE / game).rglob("*kernels.py"))]
    patterns = ("engine/*.py", "solver/kernels/*.py", "*/*kernels.py")
    paths = [path for pattern in patterns for path in sorted(_PACKAGE.glob(pattern))]
    return [path for path in paths if path.parent.name not in _SEPARATE_GAMES]


@functools.cache
def _kernel_folder(game: str) -> Path | None:
    """A folder for this exact source of one game, or None if none can be written.

    numba notices only a change to a kernel's own file, and would keep stale copies of its callees.
    """
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    if game not in _SEPARATE_GAMES:
        digest.update(repr((list(Item), HAND_SIZE, MAX_SHELLS)).encode())
    for path in _kernel_sources(game):
        digest.update(path.read_bytes())
    folder = cache_folder() / "kernels" / f"{game}-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
