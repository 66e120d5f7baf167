"""The back end that compiles kernels with numba. `jit` describes each function.

`linking` and `kernel_cache` rely on private parts of numba. If a version lacks any of them, kernels
are compiled with plain `njit` instead: more slowly, and again in every process.
"""

from __future__ import annotations

import contextlib
import gc
import pkgutil
from collections.abc import Callable, Iterator
from typing import Any

import numba
from numba.extending import overload, register_jitable

from buckshot.common.storage import cache_folder
from buckshot.compiling import llvm_intrinsics

PRIVATE_PARTS = (
    "numba.core.codegen:JITCodeLibrary._finalize_final_module",
    "numba.core.codegen:JITCodeLibrary._optimize_final_module",
    "numba.core.codegen:JITCPUCodegen.magic_tuple",
    "numba.core.codegen:JITCPUCodegen.set_env",
    "numba.core.compiler:CompileResult._rebuild",
    "numba.core.compiler:CompileResult._reduce",
    "numba.core.compiler:Compiler.compile_extra",
    "numba.core.compiler_lock:global_compiler_lock",
    "numba.core.cpu:CPUTargetOptions._nrt",
    "numba.core.cpu:CPUTargetOptions.no_cfunc_wrapper",
    "numba.core.cpu:CPUTargetOptions.no_cpython_wrapper",
    "numba.core.serialize:dumps",
)


def _has_private_parts() -> bool:
    try:
        for name in PRIVATE_PARTS:
            pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


USES_PRIVATE_PARTS = _has_private_parts()

# Options for all code, for code that only kernels call, and extra ones for functions and kernels.
_COMMON: dict[str, Any] = {"error_model": "numpy"}
_INTERNAL: dict[str, Any] = {}
_PART: dict[str, Any] = {}
_KERNEL: dict[str, Any] = {}
if USES_PRIVATE_PARTS:
    from numba.core.compiler_lock import global_compiler_lock

    from buckshot.compiling.kernel_cache import KernelCache
    from buckshot.compiling.linking import KernelCompiler, PartCompiler

    # Kernels never allocate, so reference counting (_nrt) would be pure overhead.
    _COMMON |= {"_nrt": False, "no_cfunc_wrapper": True}
    _INTERNAL |= {"no_cpython_wrapper": True}
    _PART |= {"pipeline_class": PartCompiler}
    _KERNEL |= {"pipeline_class": KernelCompiler}


def helper(function: Callable[..., Any]) -> Any:
    return register_jitable(forceinline=True, **_COMMON, **_INTERNAL, **_PART)(function)


def inlined(function: Callable[..., Any]) -> Any:
    return numba.njit(inline="always", **_COMMON)(function)


def routine(function: Callable[..., Any]) -> Any:
    # Left unset, `forceinline` is inherited from whichever function calls this one first.
    return numba.njit(forceinline=False, **_COMMON, **_INTERNAL, **_PART)(function)


def kernel(function: Callable[..., Any], releases_lock: bool = True) -> Any:
    dispatcher = numba.njit(nogil=releases_lock, **_COMMON, **_KERNEL)(function)
    if USES_PRIVATE_PARTS:
        dispatcher._cache = KernelCache(function, cache_folder().absolute() / "kernels")
    return dispatcher


def intrinsic(function: Callable[..., Any]) -> Any:
    implementation = llvm_intrinsics.implementation_of(function.__name__)
    overload(function, _COMMON | _INTERNAL, strict=False)(implementation)
    return function


def is_ready(entry: Any) -> bool:
    if entry.signatures:
        return True
    return USES_PRIVATE_PARTS and bool(entry._cache.holds_code(entry.targetctx))


def load(entry: Any, *arguments: Any) -> None:
    if not entry.signatures:
        with _fast_compile_settings() if USES_PRIVATE_PARTS else contextlib.nullcontext():
            entry.compile(tuple(map(numba.typeof, arguments)))


@contextlib.contextmanager
def _fast_compile_settings() -> Iterator[None]:
    """Optimise less and pause garbage collection. Code that mostly branches runs no slower."""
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
