"""The back end for Pyodide, with kernels from `wasm_linking`. `jit` describes each function.

The module shares Python's memory, so arrays pass by address. Other kernels run as plain Python.
"""

from __future__ import annotations

import ctypes
import functools
import json
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from buckshot.compiling import python_backend
from buckshot.compiling.python_backend import helper, inlined, intrinsic, is_ready, load, routine

__all__ = ["helper", "inlined", "intrinsic", "is_ready", "kernel", "load", "routine"]

FOLDER = Path(__file__).parent
MODULE_FILE = "kernels.so"
SIGNATURES_FILE = "kernels.json"

_SUCCESS = (0, -2)  # numba's status after returning a value, and after returning None


def exported_name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}".replace(".", "_")


def kernel(function: Callable[..., Any], releases_lock: bool = True) -> Any:
    module, signatures = _load_module()
    if (name := exported_name(function)) not in signatures:
        return python_backend.kernel(function)
    entry, (given, returned) = module[name], map(struct.Struct, signatures[name])
    words = ctypes.create_string_buffer(max(given.size, returned.size))

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        given.pack_into(words, 0, *_flattened(arguments))
        if entry(words) not in _SUCCESS:
            raise RuntimeError(f"the kernel {name} raised an exception")
        result = returned.unpack_from(words)
        return result[0] if len(result) == 1 else result or None

    return call


@functools.cache
def _load_module() -> tuple[ctypes.CDLL, dict[str, list[str]]]:
    signatures = json.loads((FOLDER / SIGNATURES_FILE).read_bytes())
    return ctypes.CDLL(str(FOLDER / MODULE_FILE)), signatures


def _flattened(arguments: tuple[Any, ...]) -> Iterator[Any]:
    for value in arguments:
        if isinstance(value, np.ndarray):
            # numba's layout. The first two point to the memory's owners, which kernels never use.
            yield from (0, 0, value.size, value.itemsize, value.ctypes.data)
            yield from (*value.shape, *value.strides)
        else:
            yield value
